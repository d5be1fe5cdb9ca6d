from hudserver.features.staff_notes import service
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.records import avatar_export, erasure
from hudserver.text import ago
from tests.menus import click


def notes_on(table, player):
    return table.run(lambda game: service.read(game, game.avatar(player.key)))


def test_notes_are_written_read_and_deleted_by_menus_and_the_player_hears_nothing(table):
    ann, gm, other = table.player("Ann", "Mojo"), table.gm(), table.gm("Hal")
    assert gm.ok("staff note mojo Warned about godmodding").said == ""
    assert "godmodding" in click(other, "GM…", "Manage…", "Staff notes", "Mojo").told
    assert "its author" in other.do(f"staff unnote ann {notes_on(table, ann)[0].id}").refused
    assert ann.sync().told == ""
    assert not any("godmodding" in repr(each) for each in table.events())
    gm.ok("staff notes ann")
    gm.pick("Delete note")
    gm.pick(ago(0))
    assert notes_on(table, ann) == []


def test_a_gm_cannot_read_the_notes_on_themselves(table):
    gm, other = table.gm(), table.gm("Hal")
    other.ok("staff note gail Often late")
    assert "other staff" in gm.do("staff notes gail").refused


def test_only_an_admins_export_has_the_notes(table):
    ann = table.player("Ann")
    table.gm().ok("staff note ann Warned twice")
    own, admins = (
        b"".join(avatar_export.export(table.server, "main", by, ann.key)) for by in (Actor(ann.key), OPERATOR)
    )
    assert b"Warned twice" in admins
    assert b"staff_note" not in own
    assert b"Warned" not in own


def test_erasure_deletes_the_notes_on_a_player_and_takes_their_name_out_of_others(table):
    ann, bob, gm = table.player("Ann", "Mojo"), table.player("Bob"), table.gm()
    gm.ok("staff note ann Warned twice")
    gm.ok("staff note bob Argued with Mojo")
    for each in (ann, gm):
        erasure.erase(table.server, "main", OPERATOR, each.key)
    (note,) = notes_on(table, bob)
    assert (note.author, note.author_name, note.text) == (None, "[erased]", "Argued with [erased]")
    assert notes_on(table, ann) == []
