"""The sentences of results, each of which a ruleset may reword under `[wording]`."""

import re
from collections.abc import Mapping

PHRASES: dict[str, "Phrase"] = {}

_BLANK = re.compile(r"\{(\w*)\}")


class Phrase:
    """A sentence with `{blanks}`. Mechanics declare theirs beside the rule that uses them."""

    def __init__(self, key: str, template: str) -> None:
        self.key = key
        self.template = template
        PHRASES[key] = self


def blanks(template: str) -> set[str]:
    return set(_BLANK.findall(template))


def filled(template: str, fields: Mapping[str, object]) -> str:
    # Not str.format: a template comes from an uploaded file, and must not reach into objects.
    return _BLANK.sub(lambda blank: str(fields[blank[1]]), template)


DICE = Phrase("dice", "{name} rolls {dice}{comment}: {result}")
TEST = Phrase("test", "{name} rolls {test}{comment}: {result}")
UNDER = Phrase("under", "{die} against {target}, {outcome}")
AT_LEAST = Phrase("at_least", "{die} {added} = {total} against {target}, {outcome}")
SUCCESS = Phrase("success", "success")
FAILURE = Phrase("failure", "failure")
CRITICAL_SUCCESS = Phrase("critical_success", "critical success")
CRITICAL_FAILURE = Phrase("critical_failure", "critical failure")
DAMAGE = Phrase("damage", "{name} takes {amount} damage: {pool}")
HEAL = Phrase("heal", "{name} is healed by {amount}: {pool}")
