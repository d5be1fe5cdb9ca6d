"""Writes docs/players/commands.md from the commands' own declarations: `python -m hudserver.commands.reference`."""

from hudserver.commands.registry import every_command
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.names import listed

_INTRODUCTION = """\
# Commands

Type a command after `/11`, or reach it from the HUD's menu. Leave its details out and it asks for them.
Case and spacing do not matter.

- WHO is an avatar key, a viewer's profile or mention link, a username, or a character's name or its start. A name can
  be typed without its ornaments. One that fits two players is refused, and `@name` always means the username.
- DICE is any of the [dice that you can type](dice.md).
- A disguised link can make whoever clicks it type on `/11`. So a typed command that uses staff powers,
  spends, gives or cannot be undone waits for one click in a dialog.
- In chat, links, `@`, a leading `/me` and made-up receipts in players' text are shown with look-alike
  characters, so that they do nothing. Stored text is unchanged.

| Limit | Most |
|---|---|
| A command | 1,024 characters |
| A name; a comment or reason | 64; 300 characters |
| Dice in one roll; sides | 100; 1,000,000 |
| A modifier | 1,000 either way, 8 to a roll |
| One award, damage or healing | 100,000 |
| Any number on a sheet | 1,000,000,000 |
| Messages waiting for a HUD | the newest 200, for 30 days |

This page is generated: `python -m hudserver.commands.reference > docs/players/commands.md`.
"""


def _heading(has_it: dict[str, bool]) -> str:
    """Names the games that have a command, or those that lack it if they are fewer."""
    having, lacking = (
        [name for name in sorted(has_it) if has_it[name] == wanted] for wanted in (True, False)
    )
    if len(lacking) < len(having):
        return f"Every game but {listed(lacking)}" if lacking else "Every game"
    return ", ".join(having) or "Other rulesets"


def markdown() -> str:
    games = [build(shipped_data(each)) for each in shipped_ids()]
    sections: dict[str, list[str]] = {}
    for each in sorted(every_command(), key=lambda each: each.name):
        if each.help:
            heading = _heading({rules.name: each.exists_in(rules) for rules in games})
            usage, role = each.usage.replace("|", "\\|"), each.role.label if each.role else ""
            row = f"| `{usage}` | {each.help} | {role} | {each.menu.replace('/', ' > ')} |"
            sections.setdefault(heading, []).append(row)
    tables = [
        f"## {heading}\n\n| Command | Does | Role | Menu |\n|---|---|---|---|\n" + "\n".join(rows) + "\n"
        for heading, rows in sorted(
            sections.items(), key=lambda item: (not item[0].startswith("Every"), item[0])
        )
    ]
    return "\n".join([_INTRODUCTION, *tables])


if __name__ == "__main__":
    print(markdown(), end="")
