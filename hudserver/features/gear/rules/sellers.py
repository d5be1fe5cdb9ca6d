"""Who may install augmentations. The approval is a trait, so it is in the ledger like any other change."""

from hudserver.errors import Refusal
from hudserver.rules.character import Trait
from hudserver.rules.inventory import item_label
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet

SELLER = "seller"
# No catalogue key can be this. It also covers implants that are added later.
EVERY_IMPLANT = "*"


def augmentations(rules: Ruleset) -> list[str]:
    return [kind for kind, spec in rules.spec.items.items() if spec.augments]


def stock(sheet: Sheet) -> list[str]:
    """The augmentations that a character may sell."""
    tags = _approved(sheet)
    return [kind for kind in augmentations(sheet.rules) if kind in tags or EVERY_IMPLANT in tags]


def scope(sheet: Sheet) -> str:
    return listed([named(sheet.rules, kind) for kind in _approved(sheet)])


def named(rules: Ruleset, kind: str) -> str:
    return "every implant" if kind == EVERY_IMPLANT else item_label(rules, kind)


def approve(sheet: Sheet, kind: str) -> None:
    tags = _approved(sheet)
    if kind in tags or EVERY_IMPLANT in tags:
        raise Refusal(f"{sheet.name} is already approved for {named(sheet.rules, kind)}.")
    _store(sheet, [kind] if kind == EVERY_IMPLANT else [*tags, kind])


def revoke(sheet: Sheet, kind: str) -> None:
    tags = _approved(sheet)
    if kind == EVERY_IMPLANT and tags:
        return _store(sheet, [])
    tags = stock(sheet) if EVERY_IMPLANT in tags else tags
    if kind not in tags:
        what = "any implant" if kind == EVERY_IMPLANT else named(sheet.rules, kind)
        raise Refusal(f"{sheet.name} is not approved for {what}.")
    return _store(sheet, [each for each in tags if each != kind])


def _approved(sheet: Sheet) -> list[str]:
    trait = sheet.character.traits.get(SELLER)
    return trait.tags if trait else []


def _store(sheet: Sheet, tags: list[str]) -> None:
    if tags:
        sheet.character.traits[SELLER] = Trait(SELLER, "Approved seller", tags=tags)
    else:
        del sheet.character.traits[SELLER]
