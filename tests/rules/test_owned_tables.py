"""A mechanic can own tables at the top level of a ruleset."""

from typing import Annotated, ClassVar

import pytest

from hudserver.rules.fields import Amount, Spec
from hudserver.rules.loading import build, examine
from hudserver.rules.mechanic import Mechanic, registry
from hudserver.rules.ruleset_file import read_ruleset_file, resolved
from hudserver.rules.schema import Key, Mistake, Ref


class Song(Spec):
    verses: Amount
    then: Annotated[str, Ref("songs")] | None = None


class Singing(Mechanic, kw_only=True):
    key: ClassVar[str] = "singing"
    tables: ClassVar[tuple[str, ...]] = ("songs",)

    songs: dict[Key, Song] = {}
    volume: Amount = 1

    def mistakes(self, rules):
        yield from (
            Mistake(f"songs.{key}.verses", "Silent.") for key, s in self.songs.items() if not s.verses
        )
        if not self.volume:
            yield Mistake("volume", "Silent.")


@pytest.fixture(autouse=True)
def _singing(monkeypatch):
    monkeypatch.setitem(registry(), "singing", Singing)


def data(text):
    file = read_ruleset_file(f"extends = 'insilico'\n{text}")
    return resolved(file.extends, file.data)


def test_a_table_switches_its_mechanic_on_and_its_entries_can_be_named():
    assert build(data("")).find(Singing) is None
    rules = build(data("[Songs.Sea Shanty]\nverses = 2\n[Songs.hymn]\nverses = 1\nthen = 'sea shanty'"))
    assert rules.need(Singing).songs == {"sea_shanty": Song(2), "hymn": Song(1, "sea_shanty")}


def test_its_other_keys_stay_under_mechanics():
    rules = build(data("[songs.hymn]\nverses = 1\n[mechanics.singing]\nvolume = 3"))
    assert [each for each in rules.mechanics if each.key == "singing"] == [
        Singing(songs={"hymn": Song(1)}, volume=3)
    ]
    assert rules.mechanic_tables()["singing"] == {"volume": 3, "songs": {"hymn": {"verses": 1}}}


@pytest.mark.parametrize(
    ("text", "path", "problem"),
    [
        ("[songs.hymn]\nverses = 'x'", "songs.hymn.verses", "whole number"),
        ("[songs.hymn]\nverses = 1\nthen = 'hym'", "songs.hymn.then", "not one of the songs"),
        ("[songs.hymn]\nverses = 0", "songs.hymn.verses", "Silent"),
        ("[mechanics.singing]\nvolume = 0", "mechanics.singing.volume", "Silent"),
        ("[sogns.hymn]\nverses = 1", "sogns", "songs"),
        ("songs = 3", "songs", "a table"),
        ("[mechanics.singing.songs.hymn]\nverses = 1", "mechanics.singing.songs", "[songs.NAME]"),
    ],
)
def test_a_mistake_has_the_path_that_was_written(text, path, problem):
    [mistake] = examine(data(text)).mistakes
    assert mistake.key == path
    assert problem in mistake.problem
