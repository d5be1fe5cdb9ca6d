"""How a mistake in a ruleset names its place, and the value that was written there."""


def joined(key: str, name: object) -> str:
    return f"{key}.{_shortened(str(name))}" if key else _shortened(str(name))


def _shortened(text: str) -> str:
    shown = text if len(text) <= 60 else text[:57] + "..."
    return shown if shown.isprintable() else "".join(c if c.isprintable() else " " for c in shown)


def described(data: object) -> str:
    match data:
        case bool():
            return "true" if data else "false"
        case str():
            return f'"{_shortened(data)}"'
        case int() | float():
            return "a number that large" if abs(data) >= 10**20 else f"{data:,}"
        case list() | tuple():
            return "a list"
        case dict():
            return "a table"
        case None:
            return "nothing"
    return "a date or time"
