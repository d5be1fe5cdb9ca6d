"""Traits and items as entries of a list, both ways: “Ex-soldier (positive, Dodge +5)”, “2 × Medkit”."""

import re
from collections.abc import Iterator

from hudserver.errors import Refusal
from hudserver.features.creation.rules.mechanic import BACKGROUND
from hudserver.features.gear.rules.fittings import fitted
from hudserver.features.gear.rules.item_text import several
from hudserver.features.modifications.rules import Modifications
from hudserver.features.notecards.rules.layout import LITERAL, Layout, literal, squash, unquoted
from hudserver.features.qualities.rules import EFFECTS, modifiable
from hudserver.rules.character import Item, Trait
from hudserver.rules.inventory import item_label, put_item, rivals
from hudserver.rules.mechanic import CardSection
from hudserver.rules.names import did_you_mean, fold, label_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import signed, trait_key, traits_of
from hudserver.text import NAME_LENGTH, checked, quoted

MOST_OF_A_KIND = 500
_LARGEST_MODIFIER = 1000
_ENTRY = re.compile(rf"(?:(?<!\w){LITERAL}|\((?:{LITERAL}|[^()\"])*\)|,(?=\d{{3}})|[^,;|])+")
_NOTED = re.compile(rf"({LITERAL}|[^(]*?)\s*(?:\((.*)\))?")
_SETTING = re.compile(r"(\w+) ?= ?(.+)")
_MODIFIER = re.compile(r"(.+?) ?([+-]\d{1,9})%?")
_COUNT = re.compile(r"^(\d[\d,]{0,7}) ?(?:[x×*] ?| )|(?: x|[×*]|\(x) ?(\d{1,6})\)?$", re.IGNORECASE)
_WHOLE = re.compile("[0-9]{1,10}")
_IN_USE = {"equipped": True, "worn": True, "installed": True, "carried": False, "unequipped": False}


def entries(text: str) -> list[str]:
    """Splits at commas and semicolons, but not inside brackets, quotation marks or numbers."""
    return [each for match in _ENTRY.finditer(text) if (each := match[0].strip())]


def trait_entry(layout: Layout, trait: Trait) -> str:
    as_text = _section(layout, trait.kind).written_as_text
    name = trait.text if as_text else trait.name
    notes = [*trait.tags, *signed(layout.rules, trait.modifiers)]
    notes += [f"{key}={detail}" for key, detail in trait.details.items() if key != "number"]
    if trait.text and not as_text:
        notes.append(f"text={literal(trait.text)}")
    plain = layout.is_plain(name) and not any(map(str.isdigit, name))
    return _with_notes(name if plain else literal(name), notes)


def item_entry(layout: Layout, item: Item) -> str:
    spec = layout.rules.spec.items.get(item.kind)
    notes = ["carried"] if spec and spec.equippable and not item.equipped else []
    notes += [f"{name}={n}" for name, n in (("wear", item.wear), ("fired", item.shots_fired)) if n]
    label = item_label(layout.rules, item.kind)
    label = label if layout.is_plain(label) and not any(map(str.isdigit, label)) else literal(label)
    return _with_notes(several(label, item.count), [*notes, *(f"mod={mod}" for mod in fitted(item))])


def add_trait(layout: Layout, sheet: Sheet, kind: str, entry: str, tag: str = "") -> list[str]:
    """Gives the notes that it could not use."""
    name, notes = _split(entry)
    trait, settings, unused = Trait(kind, name, tags=[tag] if tag else []), {}, []
    for note in notes:
        modifier = _MODIFIER.fullmatch(note)
        key = layout.numbers.get(squash(modifier[1])) if modifier else None
        if setting := _SETTING.fullmatch(note):
            settings[setting[1].lower()] = unquoted(setting[2])
        elif found := tag_of(layout, kind, note):
            trait.tags = [*(each for each in trait.tags if each not in (tag, found)), found]
        elif modifier and key in modifiable(layout.rules) and abs(int(modifier[2])) <= _LARGEST_MODIFIER:
            trait.modifiers[str(key)] = int(modifier[2])
        else:
            unused.append(note)
    section = _section(layout, kind)
    for key in section.numbers:
        if _WHOLE.fullmatch(settings.get(key, "")):
            trait.details[key] = int(settings.pop(key))
    if "text" in settings:
        trait.text = checked(settings.pop("text"), "description", 1000, required=False)
    slot = _slot(section, sheet, trait, settings)
    if len(traits_of(sheet, kind)) >= MOST_OF_A_KIND:
        raise Refusal(f"A card can list at most {MOST_OF_A_KIND} of these.")
    if sheet.character.traits.setdefault(slot, trait) != trait:
        raise Refusal(f"{quoted(trait.name)} is already listed, differently.")
    return [*unused, *(f"{key}={text}" for key, text in settings.items())]


def tag_of(layout: Layout, kind: str, text: str) -> str:
    """A tag by its name, its first three letters or, where there are two, by “+” and “-”."""
    tags, word = layout.tags[kind], squash(text)
    if text in ("+", "-") and len(tags) == 2:
        return tags[text == "-"]
    if (effect := re.fullmatch(r"(\w+):\w{1,40}", text)) and effect[1] in EFFECTS:
        return text
    return next((tag for tag in tags if word in (squash(tag), f"{squash(tag)}s", squash(tag)[:3])), "")


def add_item(layout: Layout, sheet: Sheet, entry: str) -> list[str]:
    """What can be equipped is, unless it is marked as carried or its place is taken. Gives what was unused."""
    count = None if squash(entry) in layout.items else _COUNT.search(entry)
    kind, notes = _find_item(layout, _COUNT.sub("", entry, count=1).strip() if count else entry)
    item = Item(kind, int((count[1] or count[2]).replace(",", "")) if count else 1)
    if not item.count:
        raise Refusal("The count is 0.")
    in_use, unused, mods = True, [], sheet.rules.find(Modifications)
    for note in notes:
        key, _, setting = (each.strip() for each in note.lower().partition("="))
        if note.lower() in _IN_USE:
            in_use = _IN_USE[note.lower()]
        elif key in ("wear", "fired") and _WHOLE.fullmatch(setting):
            setattr(item, "wear" if key == "wear" else "shots_fired", int(setting))
        elif key == "mod" and mods and setting in mods.recipes and setting not in item.mods:
            item.mods.append(setting)
        else:
            unused.append(note)
    spec, slot = sheet.rules.spec.items[kind], put_item(sheet, item)
    sheet.character.items[slot].equipped = in_use and spec.equippable and not rivals(sheet, kind, spec)
    return unused


def _with_notes(name: str, notes: list[str]) -> str:
    return f"{name} ({', '.join(notes)})" if notes else name


def _split(entry: str) -> tuple[str, list[str]]:
    match = _NOTED.fullmatch(entry)
    return (unquoted(match[1]), entries(match[2] or "")) if match and match[1] else (entry, [])


def _find_item(layout: Layout, entry: str) -> tuple[str, list[str]]:
    for name, notes in _readings(entry):
        word = squash(name)
        singulars = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
        if kind := next(filter(None, map(layout.items.get, singulars)), None):
            return kind, [note for note in notes if squash(note)]
    labels = [item_label(layout.rules, kind) for kind in layout.rules.spec.items]
    raise Refusal(f"{quoted(entry[:NAME_LENGTH])} is not in the catalogue.{did_you_mean(entry, labels)}")


def _readings(entry: str) -> Iterator[tuple[str, list[str]]]:
    """The name alone; with notes; in brackets after what sort of thing it is; or followed by its numbers."""
    yield entry, []
    yield _split(entry)
    if sorted_as := re.fullmatch(r"\w+ ?(?:\(([^()]*)\)|: ?(.*))(.*)", entry):
        yield sorted_as[1] or sorted_as[2] or "", [sorted_as[3].strip()]
    for gap in reversed(list(re.finditer(r"[ :]+", entry[:NAME_LENGTH]))):
        yield entry[: gap.start()], [entry[gap.end() :]]


def _slot(section: CardSection, sheet: Sheet, trait: Trait, settings: dict[str, str]) -> str:
    """Where the trait's mechanic looks for it. Takes the settings that it uses."""
    kind = trait.kind
    if not section.written_as_text:
        trait.name = checked(trait.name, label_of(kind).lower(), NAME_LENGTH)
        if not fold(trait.name):
            raise Refusal("A name cannot be made of dashes and spaces alone.")
    if section.place and (slot := section.place(sheet, trait, settings)):
        return slot
    if section.choices is None:
        return trait_key(kind, trait.name)
    for key, label in section.choices.items():
        if squash(trait.name) in (squash(key), squash(label)):
            trait.name = label
            return f"{kind}:{key}"
    hint = did_you_mean(trait.name, section.choices.values())
    raise Refusal(f"There is no {kind} {quoted(trait.name)}.{hint}")


def _section(layout: Layout, kind: str) -> CardSection:
    """A kind that only a step of creation asks for has no rules of its own. It may have been bought as a perk."""
    return layout.sections.get(kind) or CardSection(kind, order=0, numbers=("perk",) * (kind == BACKGROUND))
