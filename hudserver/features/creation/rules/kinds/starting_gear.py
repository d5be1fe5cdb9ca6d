"""Starting money, and the choice of a preset's gear to spend it on."""

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from typing import ClassVar

from hudserver.features.creation.rules import outfit
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.features.gear.rules.mechanic import Gear, unsold
from hudserver.features.gear.rules.worth import counts
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset, per_ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Preset

KIT = "kit"
NO_KIT = "no_gear"
# The rule of a warning that an item was not bought.
LEFT_OUT = "left_out"


class StartingGear(CreationStep, kw_only=True):
    """A game that has such money or gear gets this step last, unless it lists one."""

    key: ClassVar[str] = "starting_gear"
    in_turn: ClassVar[bool] = True
    optional: ClassVar[bool] = True

    @staticmethod
    def is_needed(rules: Ruleset) -> bool:
        gear = rules.find(Gear)
        return bool(gear and gear.tradeable and (gear.starting_money or _kits(rules)))

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if not ((gear := rules.find(Gear)) and gear.tradeable):
            yield Mistake("kind", "This step needs [mechanics.gear], with a currency in its tradeable.")

    def rule(self, sheet: Sheet) -> str:
        gear = sheet.rules.need(Gear)
        money = sheet.rules.amount(gear.currency, sheet.permanent(gear.currency) + gear.starting_money)
        return f"Buy a set of gear from your {money}, or keep it all for the shop."

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        if kits := _kits(sheet.rules):
            yield Field(KIT, "Gear", "choice", NO_KIT, options={NO_KIT: ("No gear", "")} | kits)

    def from_preset(self, rules: Ruleset, preset: Preset) -> Answers:
        return next(({KIT: key} for key in _kits(rules) if rules.spec.presets[key] == preset), {})

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        outfit.give_starting_money(sheet)
        if preset := sheet.rules.spec.presets.get(progress.texts().get(KIT, NO_KIT)):
            result = outfit.buy_outfit(sheet, preset.items)
            progress.summary = result.bought
            for message in result.left_out:
                progress.note(LEFT_OUT, message, KIT, "warning")

    def taken_back(self, finished: Sheet) -> Sheet:
        """The price goes back, so that earlier steps see the money that they gave. The items stay."""
        rules, earlier = finished.rules, Sheet(deepcopy(finished.character), finished.rules)
        if _kits_that_hold(finished):
            for key, amount in outfit.price_of(rules, holdings(finished).elements()).items():
                earlier.character.values[key] = earlier.stored(key) + amount
        gear = rules.need(Gear)
        earlier.character.values[gear.currency] = earlier.stored(gear.currency) - gear.starting_money
        return earlier

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        def exact(key: str) -> bool:
            trial = Sheet(deepcopy(sheet.character), sheet.rules)
            outfit.give_starting_money(trial)
            outfit.buy_outfit(trial, sheet.rules.spec.presets[key].items)
            return holdings(trial) == holdings(finished)

        kits = _kits_that_hold(finished)
        return {KIT: max(kits, key=exact)} if kits else {}


@per_ruleset
def _kits(rules: Ruleset) -> dict[str, tuple[str, str]]:
    """By preset: a label, and what the shop sells of its gear."""
    kits = {}
    for key, preset in rules.spec.presets.items():
        if sold := [kind for kind in preset.items if not unsold(rules, kind)]:
            kits[key] = preset.label or label_of(key), outfit.outfit_text(rules, sold)
    return kits


def holdings(sheet: Sheet) -> Counter[str]:
    return counts(sheet.character.items)


def _kits_that_hold(sheet: Sheet) -> list[str]:
    """The presets whose gear includes all that a character owns."""
    rules, held = sheet.rules, holdings(sheet)
    if not held or any(unsold(rules, kind) for kind in held):
        return []
    return [key for key in _kits(rules) if held <= Counter(rules.spec.presets[key].items)]
