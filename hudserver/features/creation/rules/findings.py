"""What a GM must see before an imported character plays. It stays on the sheet until it is approved."""

from dataclasses import dataclass

from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.sheet import Sheet
from hudserver.text import shortened

IMPORTED = condition_kind("imported", ends=Kept())
_MOST_IN_A_ROW = 25
_ENTRY_BYTES = 240


@dataclass(frozen=True)
class Findings:
    """Each entry is one line of text. `page` is the address of the review page.

    `revisions` counts the times that the player has changed the character since its card was read.
    """

    disagreements: list[str]
    unplaced: list[str]
    page: str = ""
    revisions: int = 0

    def as_condition(self, now: int) -> Condition:
        lists = {"disagreements": "\n".join(self.disagreements), "unplaced": "\n".join(self.unplaced)}
        return Condition(now, details={"page": self.page, "revisions": str(self.revisions), **lists})


def findings_of(sheet: Sheet) -> Findings | None:
    if (condition := sheet.character.conditions.get(IMPORTED)) is None:
        return None
    details = condition.details
    disagreements, unplaced = (str(details[key]).splitlines() for key in ("disagreements", "unplaced"))
    return Findings(disagreements, unplaced, str(details["page"]), int(str(details.get("revisions", 0))))


def review_rows(sheet: Sheet) -> list[tuple[str, str]]:
    if (found := findings_of(sheet)) is None:
        return []
    since = ", and revised since" if found.revisions else ""
    rows = [("Imported", f"From a notecard{since}. Review it at {found.page}")]
    for heading, lines in (("Against the rules", found.disagreements), ("Not placed", found.unplaced)):
        shown = [shortened(line, _ENTRY_BYTES) for line in lines[:_MOST_IN_A_ROW]]
        if more := len(lines) - len(shown):
            shown.append(f"And {more} more, on the review page.")
        if shown:
            rows.append((heading, " ".join(shown)))
    return rows
