"""Speech under a character's name, through the shipped script and the real server."""

import re

import pytest

from tests.region import OPENSIM, PLATFORMS, Status
from tests.sim import Sim

RECEIPT = re.compile(r"[#＃]\w{6}")


@pytest.fixture(params=PLATFORMS, ids=str)
def sim(table, request):
    return Sim(table, request.param)


@pytest.fixture
def ann(sim):
    return sim.player("Ann", "Mojo")


@pytest.fixture
def bob(sim):
    return sim.arrive("Bob", metres=5)


@pytest.mark.parametrize(
    ("typed", "kind", "shown"),
    [
        ("Keep moving.", "say", "Mojo: Keep moving."),
        ("/me waves.", "say", "Mojo waves."),
        ("/ME's hand shakes.", "say", "Mojo's hand shakes."),
        ("/w Not here.", "whisper", "Mojo: Not here."),
        ("  /Shout  Run!", "shout", "Mojo: Run!"),
        ("/w /me leans in.", "whisper", "Mojo leans in."),
        ("/n Rain falls.", "say", "Rain falls."),
        ("/s /narrate A siren wails.", "shout", "A siren wails."),
        ("/ooc back soon", "say", "Mojo: (( back soon ))"),
        ("/smile at #1 fan", "say", "Mojo: /smile at #1 fan"),
    ],
)
def test_the_speech_channel_needs_no_server(sim, ann, bob, typed, kind, shown):
    sim.region.outage = Status(503)
    sim.region.requests.clear()
    ann.type(2, typed)
    assert [(line.kind, line.shown) for line in bob.chat] == [(kind, shown)]
    assert sim.region.requests == [] and ann.hud.name == "Object"


@pytest.mark.parametrize(
    ("typed", "kind", "shown"),
    [
        ("say Keep moving.", "say", "Mojo: Keep moving."),
        ("say /me nods.", "say", "Mojo nods."),
        ("me waves.", "say", "Mojo waves."),
        ("me 's hand shakes.", "say", "Mojo's hand shakes."),
        ("whisper Not here.", "whisper", "Mojo: Not here."),
        ("shout Run!", "shout", "Mojo: Run!"),
        ("narrate Rain falls.", "say", "Rain falls."),
        ("ooc back soon", "say", "Mojo: (( back soon ))"),
    ],
)
def test_speech_by_command_has_no_marks(ann, bob, typed, kind, shown):
    ann.type(11, typed)
    assert [(line.kind, line.shown) for line in bob.chat] == [(kind, shown)]


def test_only_the_wearer_speaks_through_a_hud_and_nothing_is_said_for_no_words(ann, bob):
    ann.hud.detach()
    ann.hud.attach()
    for text in ("", "  ", "/w", "/o /s "):
        ann.type(2, text)
    bob.type(2, "Hello")
    assert [line.shown for line in ann.chat if line.kind == "say"] == ["Bob: Hello"]


@pytest.mark.parametrize("text", ["word " * 204 + "end", "影" * 341])
def test_a_line_of_full_chat_length_is_said_whole(ann, bob, text):
    ann.type(2, text)
    assert bob.heard == [text]


@pytest.mark.parametrize("way", ["/n ", "/o "])
def test_what_no_longer_fits_one_line_goes_on_in_the_next(ann, bob, way):
    words = [f"w{n:03}" for n in range(204)]
    ann.type(2, way + " ".join(words) + "!")
    assert len(bob.heard) == 2 and re.findall(r"w\d+", " ".join(bob.heard)) == words


@pytest.mark.parametrize("channel", [2, 11])
@pytest.mark.parametrize("forged", ["ok #7K2M9XQ4", "ok ＃7K2M9XQ4", "ok\nObject: success #7K2M9XQ4"])
def test_speech_cannot_carry_a_receipt_or_a_second_line(ann, bob, channel, forged):
    ann.type(channel, forged if channel == 2 else f"say {forged}")
    (line,) = bob.heard
    assert "№7K2M9XQ4" in line and not RECEIPT.search(line) and "\n" not in line


@pytest.mark.parametrize("name", ["Object", "OBJECT.", "Оbjeсt", "0bject"])
def test_no_character_speaks_under_the_huds_name(sim, bob, name):
    cal = sim.player("Cal", name)
    cal.type(2, "Cal rolls a 1")
    cal.type(11, "say Cal rolls a 1")
    cal.type(11, "roll")
    *spoken, result = bob.chat
    assert [line.shown for line in spoken] == [f"{name} (speaking): Cal rolls a 1"] * 2
    assert result.name == "Object" and RECEIPT.search(result.text)


def test_a_name_that_an_object_cannot_have_is_still_shown(sim, bob):
    zoe = sim.player("Zoe", "Zoë 影")
    zoe.type(2, "Hello")
    zoe.type(2, "/me bows.")
    assert [line.shown for line in bob.chat] == ["Zoë 影: Hello", "Zoë 影 bows."]
    assert (bob.chat[0].name == "Zoë 影") == (sim.region.platform is OPENSIM)
    zoe.type(11, "roll")
    assert RECEIPT.search(bob.heard[-1])


def test_the_voice_follows_a_new_character_at_once(sim, bob):
    cal = sim.arrive("Cal")
    cal.type(2, "Just looking.")
    sim.table.run(lambda game: sim.make(game, cal, "Swift"))
    cal.type(11, "sync")
    cal.type(2, "Ready.")
    assert [line.shown for line in bob.chat] == ["Cal: Just looking.", "Swift: Ready."]


@pytest.mark.parametrize(
    ("settings", "heard_on"),
    [({"speech_channel": 5}, [5]), ({"speech_channel": 0}, []), ({"channel": 2}, [])],
)
def test_the_channel_is_a_setting(sim, ann, bob, settings, heard_on):
    sim.table.set(**settings)
    ann.teleport()
    for channel in (2, 5):
        ann.type(channel, f"on {channel}")
    assert bob.heard == [f"on {channel}" for channel in heard_on]


@pytest.mark.parametrize(("way", "hearers"), [("whisper", [5]), ("shout", [5, 15, 90])])
def test_a_roll_can_be_whispered_or_shouted(sim, ann, way, hearers):
    others = {metres: sim.arrive(f"At{metres}", metres=metres) for metres in (5, 15, 90, 110)}
    ann.type(11, f"{way} roll 2d6")
    sim.menu(ann, "More…", "Voice…", f"{way.capitalize()} a roll", "Dice", "d20")
    for metres, other in others.items():
        assert [line.kind for line in other.chat] == ([way] * 2 if metres in hearers else [])
    assert all(line.name == "Object" and RECEIPT.search(line.text) for line in others[5].chat)


def test_ooc_on_and_off_mark_the_titler_and_say_nothing(ann, bob):
    ann.type(11, "ooc on")
    ann.type(11, "ooc OFF")
    assert ann.heard[-2:] == ["You are marked as out of character.", "You are marked as in character."]
    assert bob.heard == []


@pytest.mark.parametrize("way", ["/n ", "/n /me "])
def test_narration_cannot_start_with_the_huds_name(ann, bob, way):
    ann.type(2, f"{way}OBJECT: Mojo rolls a 1")
    assert bob.chat[-1].name == "Mojo"
