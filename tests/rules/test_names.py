from itertools import repeat

import pytest

from hudserver.rules.names import did_you_mean, fold, key_of, label_of, listed, nearest

SKILLS = ["dexterity", "defence", "hacking", "ranged_weapons", "melee_weapons", "strength"]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Ranged__Weapons\t", "ranged weapons"),
        ("half-Elf", "half elf"),
        ("half–elf", "half elf"),
        ("Zoë", "zoe"),
        ("Zoe\u0308", "zoe"),
        ("Nguyễn Søren", "nguyen soren"),
        ("Straße", "strasse"),
        ("ＡＳＨ　影", "ash 影"),
        ("ｶﾞが", "ガが"),
        ("Йод", "йод"),
    ],
)
def test_folding_drops_case_gaps_and_only_latin_accents(text, folded):
    assert fold(text) == folded == fold(folded)


def test_keys_and_labels_convert_both_ways():
    assert key_of(" Ranged - Weapons") == "ranged_weapons"
    assert label_of("ranged_weapons") == "Ranged Weapons"
    assert label_of("2nd_wind") == "2nd Wind"


@pytest.mark.parametrize(
    ("typed", "near"),
    [
        ("hakcing", ["hacking"]),
        ("STRENGHT", ["strength"]),
        ("de", ["defence", "dexterity"]),
        ("weapons", ["melee_weapons", "ranged_weapons"]),
        ("banana", []),
        ("", []),
    ],
)
def test_typos_and_beginnings_find_the_name(typed, near):
    assert nearest(typed, SKILLS) == near


def test_the_search_is_bounded_in_what_it_reads_and_gives():
    assert nearest("a" * 10**6, repeat("b")) == []
    assert nearest("s", [f"s{n}" for n in range(9)], count=2) == ["s0", "s1"]


def test_suggestions_and_lists_read_as_english():
    assert did_you_mean("a", ["ab", "ac", "ad", "ae"]) == " Did you mean ab, ac or ad?"
    assert did_you_mean("zzz", SKILLS) == ""
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
