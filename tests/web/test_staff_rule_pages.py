"""The staff's pages for house rules and settings."""

from io import BytesIO

from hudserver.services.house_rules import revisions
from hudserver.services.settings import Settings
from tests.visitor import Visitor
from tests.web import admins
from tests.web.pages import C, hidden

admin = admins.admin


HOUSE = 'extends = "insilico"\nname = "Our Sim"\n'


def rules_name(table):
    return table.run(lambda game: game.rules.name)


def test_every_mistake_is_listed_and_the_text_is_kept(admin):
    source = HOUSE + 'colour = 1\n[[hud.buttons]]\nlabel = "Go"\ncommand = "flibber"\n'
    shown = admin.post(f"{C}/rules/try", source=source)
    assert shown.status_code == 422
    assert "<code>colour</code>" in shown.text
    assert "<code>hud.buttons.go.command</code>" in shown.text
    assert "Our Sim" in shown.text


def test_a_file_is_tried_then_applied_then_rolled_back(table, admin):
    before = rules_name(table)
    saved_by_notepad = HOUSE.replace("\n", "\r\n").encode("utf-8-sig")
    trial = admin.post(f"{C}/rules/try", source="", file=(BytesIO(saved_by_notepad), "house.toml"))
    assert rules_name(table) == before
    admin.post(f"{C}/rules/apply", source=hidden(trial, "source"), seen=hidden(trial, "seen"), note="Ours")
    assert admin.get(f"{C}/rules.toml").text == HOUSE
    assert rules_name(table) == "Our Sim"
    history = admin.post(f"{C}/rules/1", seen=hidden(admin.get(f"{C}/rules/1"), "seen"))
    assert "Revision 3 is in force" in history.text
    assert "Ours" in history.text
    assert rules_name(table) == before


def test_a_dry_run_from_before_another_change_applies_nothing(table, admin):
    seen = hidden(admin.post(f"{C}/rules/try", source=HOUSE), "seen")
    table.run(lambda game: revisions.apply(game, HOUSE.replace("Our", "Their")))
    for path in ("apply", "1"):
        assert "has changed since" in admin.post(f"{C}/rules/{path}", source=HOUSE, seen=seen).text
    assert rules_name(table) == "Their Sim"


def test_a_gm_reads_the_rules_and_cannot_change_them(table):
    gm = Visitor(table, table.gm())
    for path in ("rules/try", "rules/apply", "rules/1", "settings"):
        assert gm.post(f"{C}/{path}", source=HOUSE, seen="1", channel="5").status_code == 403


def test_saving_settings_changes_only_what_was_touched(table, admin):
    shown = admin.get(f"{C}/settings")
    was = {name: hidden(shown, f"was.{name}") for name in Settings.__struct_fields__}
    form = was | {f"was.{name}": text for name, text in was.items()}
    assert "Nothing was changed" in admin.post(f"{C}/settings", **form).text
    table.set(channel=7)
    refused = admin.post(f"{C}/settings", **form | {"approval": "yes", "roll_days": "0"})
    assert (refused.status_code, refused.text.count("aria-invalid")) == (422, 1)
    admin.post(f"{C}/settings", **form | {"approval": "yes", "award_cap": "1,000", "pass_on_equal": "no"})
    wanted = Settings(channel=7, approval=True, award_cap=1000, pass_on_equal=False)
    assert table.run(lambda game: game.settings) == wanted
