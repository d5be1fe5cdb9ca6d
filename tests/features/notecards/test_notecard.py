import random
from functools import cache

import pytest

from hudserver.errors import Refusal
from hudserver.features.abilities.rules import custom_ability
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.careers.rules.professions import Professions
from hudserver.features.factions.rules import Factions
from hudserver.features.journal.rules import Journal
from hudserver.features.notecards.rules import reader
from hudserver.features.notecards.rules.audit import disagreements
from hudserver.features.notecards.rules.layout import layout_of
from hudserver.features.notecards.rules.writer import write
from hudserver.rules.character import Item, Trait
from hudserver.rules.inventory import owned, put_item, rivals
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.sheet import default_sheet
from hudserver.rules.summary import sheet_lines
from hudserver.rules.traits import trait_key
from tests.cards import NEW, VETERAN

AWKWARD = [
    *("Name", "Zoë O'Hara", 'The "Fox"', "Strength: 30", "Strength 30", "------ Skills ------", "Equipment"),
    *(
        "(see racial)",
        "Example",
        "a, b; c",
        "║ Ω █",
        "=1+1",
        "夜の猫",
        "none",
        "> x",
        "Dossier: none",
        "🦊",
        "7",
    ),
    *("back\\", "Character sheet", "+ one", "positive", "Rank Ann", "Flaws", "x (negative)", "Notes:", "Ann"),
]


@cache
def rules_of(game="insilico"):
    return build(shipped_data(game))


def read(text):
    return reader.read(rules_of(), text)


def test_a_filled_in_template_is_read_whole_and_is_legal():
    card = read(NEW)
    character = card.sheet.character
    assert (character.name, card.unplaced, disagreements(card)) == ("Vesper Kade", [], [])
    assert character.profile == {
        "faction": "agis",
        "division": "Research",
        "birth_year": "2460",
        "birthday": "12 March",
        "race": "human",
        "gender": "Female",
        "serial": "AGFH60-1234",
        "dossier": "Born in the stacks.\n\nSkills kept her alive.",
    }
    wanted = {
        "knowledge": 55,
        "science": 50,
        "sneaking": 45,
        "dodge": 40,
        "health": 35,
        "agis_reputation": 10,
    }
    assert {key: card.sheet.value(key) for key in wanted} == wanted
    assert [(each.name, *each.tags) for each in character.traits.values()] == [
        ("Ex-soldier", "positive"),
        ("Well connected", "positive"),
        ("Debts", "negative"),
        ("Medical licence",),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n\t").replace(" ", "\xa0"),
        lambda text: text.replace("....", "…").replace(": ", " = "),
        str.upper,
    ],
)
def test_a_card_reads_the_same_however_it_was_saved(saved):
    card = read(saved(NEW))
    assert (write(card.sheet).lower(), card.unplaced) == (write(read(NEW).sheet).lower(), [])


@pytest.mark.parametrize(
    ("line", "totals"),
    [
        (
            "INT 30 per 25 | End=10; str-12",
            {"intelligence": 30, "perception": 25, "endurance": 10, "strength": 12},
        ),
        ("Health: endurance+strength = 45", {"health": 45, "health_max": 45}),
        ("Health: 20+25=45", {"health": 45, "health_max": 45}),
        ("Initiative: (per+agi) 45", {"initiative": 45}),
        ("Credits - 2 500 credits", {"credits": 2500}),
        ("Reputation: AGIS +20%, UBC -10%", {"agis_reputation": 20, "ubc_reputation": -10}),
        ("Backgrounds:\nRich\nStrength: 12", {"strength": 12}),
        ("Dossier: Short.\nStrength: 12", {"strength": 12}),
    ],
)
def test_numbers_are_found_in_any_order_and_spelling(line, totals):
    card = read(f"Ann\nPool: 1\n{line}")
    assert (card.sheet.name, card.totals, card.unplaced) == ("Ann", {"pool": 1} | totals, [])


@pytest.mark.parametrize(
    "line",
    [
        "Pool: 2",
        "Credits: 1.500c",
        "Tech: 40/60",
        "Health: 60/50",
        "Karma 3",
        "Luck: high",
        "Credits: 2k",
        "Name: Bo",
    ],
)
def test_a_line_that_is_unclear_or_contradicts_another_is_reported_and_not_used(line):
    card = read(f"Name: Ann\nPool: 1\n\n{line}")
    assert (card.totals, [(each.number, each.text) for each in card.unplaced]) == ({"pool": 1}, [(4, line)])


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ann\n--- History ---\nShe ran.\n\nHacking: 60\nKarma: 7",
        "Bio:\nShe ran.\nName: Ann\nHacking: 60\nKarma: 7",
        "Name: Ann\nDossier: (characters back story) She ran.\nHacking....60%\nKarma: 7",
        "Name: Ann\nBio\nShe ran. (back story)\nHacking: 60\nKarma: 7",
    ],
)
def test_a_story_takes_neither_the_numbers_after_it_nor_the_templates_hints(text):
    card = read(text)
    assert (card.sheet.character.profile, card.totals) == ({"dossier": "She ran."}, {"hacking": 60})
    assert [line.text for line in card.unplaced] == ["Karma: 7"]


@pytest.mark.parametrize("heading", ["", "Skills", "Backgrounds", "Equipment", "History"])
@pytest.mark.parametrize(
    "shape",
    [
        *("{}", "({})", "[{}]", "*** {} ***", "║ {} ║", "► {}", "~{}~", "<<{}>>", "★ {} ★", "- {}", "| {} |"),
        *("Achievements ({})", "Achievements ({}): none"),
    ],
)
def test_no_line_vanishes_unlisted_however_it_is_decorated(heading, shape):
    top = f"Name: Ann\nPool: 1\n{heading}\n"
    for words in ("Hacking: 60", "Hacking", "Owes Brick a favour", "2 med patches"):
        card = read(top + shape.format(words))
        is_listed = any(line.number == 4 for line in card.unplaced + card.skipped)
        assert is_listed or card.sheet.character != read(top).sheet.character, words


def test_an_aside_in_a_story_is_not_taken_for_a_hint():
    story = "She ran (for an hour) and hid."
    assert read(f"Name: Ann\nPool: 1\nHistory\n{story}").sheet.character.profile == {"dossier": story}


def test_items_are_read_in_the_plural():
    card = read("Name: Ann\nPool: 1\nEquipment: (purchased in game) 2 med patches")
    assert [(each.kind, each.count) for each in card.sheet.character.items.values()] == [("med_patch", 2)]
    assert card.unplaced == []


def test_a_veteran_keeps_every_number_and_each_disagreement_is_named():
    card = read(VETERAN)
    assert {key: card.sheet.value(key) for key in card.totals} == card.totals
    assert [line.text for line in card.unplaced] == ["Karma: 7", "Jetpack"]
    assert [(each.kind, each.count) for each in card.sheet.character.items.values()] == [
        ("bulletproof_vest", 1),
        ("toolkit", 1),
        ("medkit", 3),
    ]
    told = " ".join(disagreements(card))
    for words in (
        "Prestige is 450",
        "Tech is 70, where its formula and bonuses give 40",
        "no rank",
        "Level 9",
    ):
        assert words in told


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x" * 70_000, "65,536"),
        ("x\n" * 1001, "1,000 lines"),
        ("Pool: 1", "no name"),
        ("Name: A", "No number"),
    ],
    ids=["size", "lines", "name", "number"],
)
def test_a_card_that_cannot_be_used_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def random_sheet(rules, rng):
    layout, sheet = layout_of(rules), default_sheet(rules)
    character = sheet.character
    character.name = rng.choice(AWKWARD)
    if rules.spec.races:
        character.profile["race"] = rng.choice(list(rules.spec.races))
    for key, rule in rules.values.items():
        if key not in rules.pools and rng.random() < 0.5:
            character.values[key] = rng.randint(
                max(rule.min, -30), min(rule.max, rng.choice([9, 60, 20_000]))
            )
    for key, field in layout.entries.items():
        words = rng.choices(AWKWARD, k=rng.choice([1, 2, 30]) if field.maximum > 64 else 1)
        options = [label for label, _ in field.options.values()]
        text = rng.choice(options) if options else "2460" if field.kind == "number" else " ".join(words)
        character.profile[key] = text
    if factions := rules.find(Factions):
        character.profile |= {"faction": rng.choice(list(factions.list)), "rank": rng.choice(AWKWARD)}
    for kind in [kind for kind in layout.tags if kind not in ("ability", "profession", "note")]:
        for name in rng.sample(AWKWARD, 2):
            modifiers = {
                rng.choice([k for k, rule in rules.values.items() if rule.test] or ["xp"]): rng.choice(
                    [-1, 5]
                )
            }
            tags = rng.sample(layout.tags[kind], len(layout.tags[kind]) and 1)
            character.traits[trait_key(kind, name)] = Trait(kind, name, "", rng.choice([{}, modifiers]), tags)
    if abilities := rules.find(Abilities):
        abilities.teach(sheet, rng.choice(list(abilities.catalogue)))
        custom_ability.keep(sheet, custom_ability.Design(*rng.sample(AWKWARD, 2), "energy", "1d6", "int", 1))
    if journal := rules.find(Journal):
        journal.add(sheet, rng.choice(AWKWARD), 1_800_000_000)
    if professions := rules.find(Professions):
        professions.grant(sheet, key := rng.choice(list(professions.list)))
        character.traits[trait_key("profession", key)].details["experience"] = rng.randint(1, 5000)
    for kind in rng.choices(list(rules.spec.items), k=5) if rules.spec.items else ():
        put_item(sheet, Item(kind, rng.randint(1, 2), wear=rng.randint(0, 1)))
    for each in owned(sheet):
        free = not rivals(sheet, each.item.kind, each.spec) and not each.spec.requires
        each.item.equipped = each.spec.equippable and free and rng.random() < 0.5
    for pool in rules.pools:
        character.values[pool] = rng.randint(rules.values[pool].min, max(0, sheet.maximum(pool)))
    return sheet


@pytest.mark.parametrize("game", shipped_ids())
@pytest.mark.slow
def test_an_exported_card_reads_back_the_same(game):
    rules, rng = rules_of(game), random.Random(5)
    for _ in range(120):
        sheet = random_sheet(rules, rng)
        card = reader.read(rules, write(sheet))
        assert card.unplaced == card.skipped == []
        assert card.sheet.values() == sheet.values()
        for part in ("name", "profile", "traits", "items"):
            assert getattr(card.sheet.character, part) == getattr(sheet.character, part)


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_ids())
def test_any_text_is_refused_or_gives_a_sheet_that_can_be_audited_shown_and_written(game):
    rules, rng, returned = rules_of(game), random.Random(6), 0
    junk = [*AWKWARD, *'()":-,=/\n\r\x00\ud800²٣\\', "9" * 30, "999999999", "-5", "0", " x0", "text=", "00%"]
    for _ in range(120):
        text = write(random_sheet(rules, rng))
        for _ in range(rng.choice([3, 30, 200])):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(junk) + text[at + rng.choice([0, 1, 5]) :]
        try:
            card = reader.read(rules, text)
        except Refusal:
            continue
        returned += 1
        assert {key: card.sheet.value(key) for key in card.totals} == card.totals
        assert disagreements(card)
        assert reader.read(rules, write(card.sheet)).sheet.name == card.sheet.name
        assert sheet_lines(card.sheet, 0)[0].startswith(card.sheet.name)
    assert returned > 40


@pytest.mark.parametrize(
    "line",
    ["★ Hacking ★ 60", "[Hacking] 60", "1. Hacking: 60", "Hacking → 60", "Hackng: 60", "Hacking: sixty"],
)
def test_a_score_that_is_taken_for_story_is_listed(line):
    card = read(f"Name: Ann\nStrength: 20\n--- History ---\nShe ran in 2460.\n\n{line}\nAt 20: she left.")
    assert [each.text for each in card.unplaced] == [line]
    again = read(write(card.sheet))
    assert again.sheet.character.profile == {"dossier": f"She ran in 2460.\n\n{line} At 20: she left."}
    assert again.unplaced == []
