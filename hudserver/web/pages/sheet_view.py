"""A sheet as the templates show it."""

from hudserver.rules import summary
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH


def sheet_view(sheet: Sheet, now: int) -> dict[str, object]:
    profile = summary.profile_rows(sheet)
    return {
        "facts": [row for row in profile if len(row[1]) <= NAME_LENGTH],
        "stories": [row for row in profile if len(row[1]) > NAME_LENGTH],
        "groups": [
            (heading, [(label, value, summary.rank_word(sheet, label, value)) for label, value in pairs])
            for heading, pairs in summary.value_groups(sheet)
        ],
        "rows": summary.other_rows(sheet, now),
    }
