"""The dry run: what other rules would do to every stored sheet. It reads a batch at a time and saves nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from hudserver.dice.formula import BadFormula
from hudserver.errors import Refusal
from hudserver.rules.adapting import Opening, adapt
from hudserver.rules.character import Character
from hudserver.rules.comparison import Comparison, EffectKind, SheetChange, work_out
from hudserver.rules.mechanic import Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, default_sheet
from hudserver.services.documents import CHARACTER, ROSTER, member_id
from hudserver.services.game import Game
from hudserver.services.rulebooks import openings_of

USUALLY_LISTED = 50
MOST_LISTED = 1000
_BATCH = 500


@dataclass(frozen=True, slots=True)
class AffectedSheet:
    id: str
    name: str
    effects: list[SheetChange]


@dataclass(frozen=True, slots=True)
class EffectCount:
    kind: EffectKind
    key: str
    summary: str
    sheets: int


@dataclass
class Impact:
    """`totals` counts every sheet. `sheets` lists the first of those affected, in name order."""

    characters: int = 0
    affected: int = 0
    totals: list[EffectCount] = field(default_factory=list)
    sheets: list[AffectedSheet] = field(default_factory=list)


class _LowestDice:
    """A dry run must not use real dice: it would show a roll that was never committed."""

    def roll(self, sides: int) -> int:
        return 1


def require_playable(rules: Ruleset) -> None:
    """Refuses rules under which a new character could not be worked out."""
    for race in ("", *rules.spec.races):
        sheet = default_sheet(rules)
        sheet.character.profile["race"] = race
        try:
            adapt(sheet, ())
            work_out(sheet)
        except BadFormula as fault:
            raise _unworkable(f"a new {race or 'character'}'s sheet", fault) from None


def survey(game: Game, comparison: Comparison, openings: Sequence[Opening], listed: int) -> Impact:
    """`openings` are those of the new rules. Refuses at the first sheet that could not be worked out."""
    impact, so_far = Impact(), openings_of(game.tx, game.community.revision)
    number = game.community.revision.number
    dry_run = Moment(game.now, _LowestDice(), game.moment.calendar)
    counts: Counter[tuple[EffectKind, str, str]] = Counter()
    for character in _every_character(game):
        before = Sheet(character, comparison.old)
        if character.revision != number:
            # A sheet that the present rules cannot work out must not stand in the way of mending them.
            with suppress(BadFormula):
                adapt(before, so_far)
        after = Sheet(replace(character, values=dict(character.values), revision=number), comparison.new)
        try:
            adapt(after, openings)
            effects = comparison.effects(before, after) + comparison.consequences(before, after, dry_run)
        except BadFormula as fault:
            raise _unworkable(f"the sheet of {after.name}", fault) from None
        impact.characters += 1
        impact.affected += bool(effects)
        counts.update({(each.kind, each.key, each.summary) for each in effects})
        if effects and len(impact.sheets) < min(listed, MOST_LISTED):
            impact.sheets.append(AffectedSheet(character.id, character.name, effects))
    impact.totals = [EffectCount(*effect, sheets) for effect, sheets in sorted(counts.items())]
    return impact


def _every_character(game: Game) -> Iterator[Character]:
    for members in game.tx.member_pages(ROSTER, size=_BATCH):
        yield from game.tx.browse(CHARACTER, [member_id(member) for member in members])


def _unworkable(whose: str, fault: BadFormula) -> Refusal:
    advice = "A divisor can be kept from zero with max(1, …)."
    return Refusal(f"These rules could not work out {whose}. {fault} {advice}", field="ruleset")
