"""What the titler shows, within what hover text holds."""

from hudserver.rules.sheet import Sheet
from hudserver.services.sheets.appearance import BAR_LIKE, Appearance
from hudserver.text import one_line, quoted, shortened

HOVER_BYTES = 254
_LEAST_NAME_BYTES = 40
_LEAST_TITLE_BYTES = 30
_STATE_BYTES = 70
_QUOTES_BYTES = len(quoted("").encode())


def titler_lines(sheet: Sheet, look: Appearance, now: int | None = None) -> list[str]:
    """The name, the title in quotation marks, the bars, and last the state.

    Short of room, the bars narrow and the last of them go; then the title and name are cut.
    """
    return _lines(sheet.character.name, look, sheet, now)


def visitor_lines(name: str, look: Appearance) -> list[str]:
    """For someone who has no character."""
    return _lines(name, look, None)


def _lines(name: str, look: Appearance, sheet: Sheet | None, now: int | None = None) -> list[str]:
    if not look.shown:
        return []
    name = one_line(BAR_LIKE.sub("·", name))
    states = ", ".join(sheet.states(now)).capitalize() if sheet else "Visitor"
    state = shortened(f"[{look.presence.upper()}] {states}".rstrip(), _STATE_BYTES)
    title_bytes = _size([quoted(look.title)]) if look.title else 0
    least_title_bytes = min(title_bytes, _LEAST_TITLE_BYTES)
    room = HOVER_BYTES - len(state.encode())
    bar_room = room - min(_size([name]), _LEAST_NAME_BYTES) - least_title_bytes
    bars = _bars(sheet, look, bar_room) if sheet else []
    room -= _size(bars)
    name = shortened(name, room - least_title_bytes - 1)
    title = (
        shortened(quoted(look.title)[1:-1], room - _size([name]) - _QUOTES_BYTES - 1) if look.title else ""
    )
    return [name, *([quoted(title)] if title else []), *bars, state]


def _bars(sheet: Sheet, look: Appearance, room_bytes: int) -> list[str]:
    # The rest of the HUD's status, such as a balance, is the player's own business.
    pools = [key for key in sheet.rules.hud.status if key in sheet.rules.pools] or sheet.rules.pools
    bars = [_bar(sheet, pool, 10, look.numbers) for pool in pools]
    if _size(bars) > room_bytes:
        bars = [_bar(sheet, pool, 5, look.numbers) for pool in pools]
    while _size(bars) > room_bytes:
        bars.pop()
    return bars


def _bar(sheet: Sheet, pool: str, cells: int, numbers: bool) -> str:
    """Empty only at nothing, and full only when nothing is missing."""
    value, most = sheet.value(pool), sheet.maximum(pool)
    full = 0 if value <= 0 else cells if value >= most else max(1, value * cells // most)
    bar = f"{sheet.rules.label(pool)} {'█' * full}{'░' * (cells - full)}"
    return f"{bar} {value}/{most}" if numbers else bar


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
