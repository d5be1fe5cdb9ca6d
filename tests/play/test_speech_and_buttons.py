import pytest

from hudserver.errors import Refusal
from hudserver.rules.loading import shipped_data, shipped_ids
from hudserver.services.house_rules import revisions
from tests.table import Table


def row(answer):
    """{label: command}, from the left."""
    parts = answer.all("buttons")[-1]
    return dict(zip(parts[::3], parts[2::3], strict=True))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("say Keep moving.", "[speech] Mojo says, “Keep moving.” [/speech]"),
        ("/me waves", "[emote] Mojo waves [/emote]"),
        ("emote 's hand shakes", "[emote] Mojo's hand shakes [/emote]"),
        (
            "me rolls Hacking: 3 against 60, success #7K2M9XQ4",
            "[emote] Mojo rolls Hacking: 3 against 60, success №7K2M9XQ4 [/emote]",
        ),
        ("me nods [/emote]\nMojo wins", "[emote] Mojo nods (/emote) Mojo wins [/emote]"),
    ],
)
def test_speech_is_marked_at_both_ends_and_not_recorded(table, typed, said):
    ann = table.player("Ann", "Mojo")
    before = len(table.events())
    assert ann.ok(typed, via="chat").said == said
    assert len(table.events()) == before


@pytest.mark.parametrize(("verb", "mark"), [("say", "speech"), ("me", "emote")])
@pytest.mark.parametrize("letter", ["影", "@", "😀"])
def test_every_piece_of_long_speech_is_marked_and_nothing_is_lost(table, verb, mark, letter):
    answer = table.player("Ann", "𝔐" * 64).ok(f"{verb} {letter * 900}")
    pieces = answer.said.split("\n")
    assert len(pieces) > 2 and answer.receipt is None
    assert all(each.startswith(f"[{mark}] 𝔐") and each.endswith(f" [/{mark}]") for each in pieces)
    assert answer.said.count(letter.replace("@", "＠")) == 900


@pytest.mark.parametrize("command", ["buttons", "button add sheet"])
def test_it_takes_a_character(table, command):
    assert "no character yet" in table.avatar("Ann").do(command).refused


def test_a_visitor_speaks_sets_a_title_and_goes_out_of_character(table):
    ann = table.avatar("Ann")
    assert ann.sync().last("titler")[1:] == []
    assert ann.ok("me waves").said == "[emote] Ann waves [/emote]"
    assert ann.ok("say hello", hud=2).last("speak") == ["Ann", "hello"]
    ann.ok("title Just looking")
    assert ann.ok("ooc").last("titler")[1:] == ["Ann", "“Just looking”", "[OOC] Visitor"]


def test_speech_cannot_be_moved_to_the_channel_for_commands(table):
    with pytest.raises(Refusal, match="Typed commands use that channel"):
        table.set(speech_channel=11)


@pytest.mark.parametrize("game", [each for each in shipped_ids() if "tests" in shipped_data(each)])
def test_a_test_chosen_by_menu_becomes_a_button_that_rolls(server, game):
    table = Table(server, game)
    ann = table.player("Ann")
    ann.do("menu")
    for label in ("More…", "Buttons", "Add", "Test"):
        ann.pick(label)
    skill = ann.menu.labels[0]
    ann.pick(skill)
    label, command = next(iter(row(ann.pick(ann.menu.labels[1])).items()))
    assert label.startswith(skill)
    assert skill in ann.ok(command).said
    # An opposed test that is rolled alone has a total, and nothing to pass.
    event, tests = table.events()[0], shipped_data(game)["tests"].values()
    assert "total" in event.facts if all(each.get("kind") == "opposed" for each in tests) else event.test


def test_buttons_are_added_edited_moved_removed_and_reset(table):
    ann = table.player("Ann")
    usual = row(ann.sync())
    assert row(ann.ok("button clear")) == {}
    ann.ok('button add "Hack" /11 roll hacking difficult')
    ann.ok("button dice 2d6")
    ann.ok("button add roll 2d6")
    ann.ok("button label 2) 2d6 Again")
    ann.ok("button move hack to 1")
    assert ann.ok("BUTTON color 1 Red").last("buttons")[:2] == ["Hack", "<1.00,0.25,0.21>"]
    ann.ok("button remove 2d6")
    assert list(row(ann.sync()).items()) == [("Hack", "roll hacking difficult"), ("Again", "roll 2d6")]
    assert row(ann.ok("button reset")) == usual


def test_a_menu_opened_before_a_move_still_means_the_same_button(table):
    ann = table.player("Ann")
    ann.ok("button remove")
    ann.ok("button move Tech 1")
    left = row(ann.pick("Roll…"))
    assert "Roll…" not in left and len(left) == 10


@pytest.mark.parametrize(
    "typed",
    [
        'button add "Tech roll" give bob 50 thanks',
        "button test hacking",
        "button dice 2d6",
        "button label Tech Safe",
        "button colour Tech red",
        "button move Tech 1",
        "button remove Tech",
        "button clear",
    ],
)
def test_a_typed_change_waits_for_a_click(table, typed):
    ann = table.player("Ann")
    before = ann.sync().all("buttons")
    assert typed.replace('"', "'") in ann.ok(typed, via="chat").prompt
    assert ann.sync().all("buttons") == before
    assert ann.pick("Yes").all("buttons") == ann.sync().all("buttons") != before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("button add rol tech", "Did you mean roll"),
        ("button add roll hackng", "Did you mean Hacking"),
        ("button add sync", "cannot go on a button"),
        ("button add award near 5 fun", "GM role"),
        ('button add "tech" sheet', "already have"),
        ("button add say " + "x" * 120, "too long"),
        ("button label Tech " + "影" * 9, "too long"),
        ("button move Tech 12", "from 1 to 11"),
        ("button remove Teck", "Did you mean Tech"),
        ("button dice lots", "not dice"),
    ],
)
def test_a_bad_button_is_refused_with_its_cause(table, command, cause):
    ann = table.player("Ann")
    before = row(ann.sync())
    assert cause in ann.do(command).refused
    assert row(ann.sync()) == before


def test_twelve_of_the_longest_buttons_fit_and_a_thirteenth_is_refused(table):
    ann = table.player("Ann")
    ann.ok("button clear")
    for _ in range(12):
        ann.ok("button add say " + "x" * 116)
    assert len(row(ann.sync())) == 12
    assert "Remove one first" in ann.do("button add sheet").refused


def test_a_button_outlasts_the_rule_that_it_used(table):
    ann = table.player("Ann")
    own = 'extends = "insilico"\nvalues.juggling = { group = "skills", default = 10 }\n'
    table.run(lambda game: revisions.apply(game, own))
    ann.ok("button test juggling")
    table.run(lambda game: revisions.apply(game, 'extends = "insilico"\n'))
    assert "nothing called “juggling”" in ann.do(row(ann.sync())["Juggling"]).refused
    assert "Juggling" not in row(ann.ok("button remove juggling"))
