from hudserver.store.transaction import Transaction
from tests.shared import together
from tests.shared.together import click

ann = together.ann


def test_the_inspired_fix_a_difficulty_by_menus_and_players_pick_it(table, ann):
    assert "inspired role" in ann.do("difficulty set door -5").refused
    ivy = table.gm("Ivy", role="inspired")
    ivy.do("menu")
    click(ivy, "GM…", "Table…", "Set difficulty")
    ivy.answer("The Vault Door")
    assert ivy.pick("Difficult").labels[0] == "Any skill"
    assert click(ivy, "Hacking").receipt
    assert "“The Vault Door”: difficult, for Hacking" in ann.do("difficulties").told
    assert "The Vault Door" not in ann.do("test tech").labels
    ann.do("test hacking")
    assert "at “The Vault Door”, difficult -20" in click(ann, "The Vault Door", dice="d100:1").said
    ann.do("test hacking")
    ivy.do("difficulty remove")
    click(ivy, "The Vault Door")
    assert "removed" in click(ann, "The Vault Door").refused


def test_a_fixed_difficulty_is_taken_as_typed_and_never_guessed_or_overridden(table, ann):
    gm = table.gm()
    gm.do("difficulty set the vault door -25", via="chat")
    click(gm, "Yes")
    gm.ok('difficulty set "complex lock" -15')
    targets = {"VAULT door": 35, '"the vault door" +5': 40, "complex lock": 45, "complex": 50, "for luck": 60}
    for typed, target in targets.items():
        assert f"against {target}," in ann.do(f"roll hacking {typed}", dice="d100:1").said
    assert "Did you mean “the vault door”" in ann.do("roll hacking vault dor", dice="").refused
    assert "sets the difficulty" in ann.do("roll hacking vault door normal", dice="").refused


def test_a_plain_test_does_not_read_the_fixed_difficulties(ann, monkeypatch):
    read, get = [], Transaction.get
    monkeypatch.setattr(
        Transaction, "get", lambda tx, kind, key: read.append(kind.name) or get(tx, kind, key)
    )
    ann.ok("roll tech")
    ann.ok("roll tech difficult")
    assert not {"difficulties", "team", "offer_ids"} & set(read)
    ann.ok("roll tech the door")
    assert "difficulties" in read
