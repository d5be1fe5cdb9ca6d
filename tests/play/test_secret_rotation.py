from urllib.parse import urlsplit

import pytest

from hudserver.errors import Refusal
from hudserver.services.access import hud_secrets
from tests.visitor import Visitor

DAY = 86_400
API = {"Authorization": "Bearer test-admin-token"}


def rotate(table, days=7):
    return table.run(lambda game: hud_secrets.rotate(game, days)).hud_secret


def test_an_old_hud_works_through_the_grace_and_is_told_daily_but_never_the_new_secret(table):
    ann = table.player("Ann")
    new = rotate(table, 3)
    answers = [ann.ok("roll 1d6"), ann.sync(), ann.sync()]
    table.wait(DAY)
    answers.append(ann.sync())
    assert ["has been replaced" in each.told for each in answers] == [False, True, False, True]
    assert "2 days" in answers[-1].told
    assert new not in repr(answers) + repr(table.events())
    table.wait(DAY)
    table.secret = new
    assert "replaced" not in ann.sync().told


@pytest.mark.parametrize("ending", ["time", "ended", "no grace"])
def test_after_the_grace_an_old_hud_is_told_why_it_is_refused(table, ending):
    ann = table.player("Ann")
    table.set(hud_source="the kiosk")
    rotate(table, 1)
    if ending == "time":
        table.wait(DAY)
    else:
        table.run(hud_secrets.end_grace) if ending == "ended" else rotate(table, 0)
    refused = table.post(*ann.request("roll 1d6"))
    assert refused.status_code == 401
    assert "no longer works" in refused.text
    assert "the kiosk" in refused.text
    assert not table.events(kind="roll")


def test_a_resend_under_the_old_secret_gets_its_first_reply(table):
    request = table.player("Ann").request("roll 1d100")
    first = table.post(*request).data
    rotate(table)
    assert table.post(*request).data == first
    table.run(hud_secrets.end_grace)
    assert table.post(*request).data == first
    assert len(table.events(kind="roll")) == 1


def test_a_sign_in_ends_with_the_secret_that_it_was_made_under(table):
    ann, page = table.player("Ann"), "/c/main/data"
    before = Visitor(table, ann)
    new = rotate(table)
    during, unused_link = Visitor(table, ann), urlsplit(ann.ok("web").last("url")[0]).path
    table.secret = new
    visitors = before, during, Visitor(table, ann)
    assert [each.get(page).status_code for each in visitors] == [200, 200, 200]
    table.run(hud_secrets.end_grace)
    assert [each.get(page).status_code for each in visitors] == [403, 403, 200]
    assert Visitor(table).post(unused_link).status_code == 404


def test_a_personal_key_works_under_both_secrets(table):
    ann, gm = table.player("Ann"), table.gm()
    before, new = ann.value("prestige"), rotate(table)
    gm.ok("award ann 1 old")
    table.secret = new
    gm.ok("award ann 2 new")
    assert ann.value("prestige") == before + 3


def test_rotating_again_never_lengthens_or_silently_ends_a_grace(table):
    ann = table.player("Ann")
    rotate(table, 1)
    for _ in range(4):
        rotate(table, 30)
    with pytest.raises(Refusal, match="still work"):
        rotate(table, 30)
    ann.ok("roll 1d6")
    table.wait(DAY)
    assert table.post(*ann.request("sync")).status_code == 401


def test_admins_alone_rotate_from_the_page(table):
    gm, admin = Visitor(table, table.gm()), Visitor(table, table.gm("Ada", role="admin"))
    assert gm.get("/c/main/secret").status_code == 403
    assert gm.post("/c/main/secret", grace_days="1").status_code == 403
    assert "from 0 to 90 days" in admin.post("/c/main/secret", grace_days="soon", sure="yes").text
    unticked = admin.post("/c/main/secret", grace_days="2")
    assert (unticked.status_code, "Tick the box" in unticked.text) == (422, True)
    assert table.run(lambda game: game.community.hud_secret) == table.secret
    assert "work for another 2 days" in admin.post("/c/main/secret", grace_days="2", sure="yes").text
    assert gm.post("/c/main/secret/end-grace").status_code == 403
    assert "work for another" not in admin.post("/c/main/secret/end-grace").text


def test_the_api_rotates_and_ends_the_grace(table):
    path = "/api/v1/communities/main/secret"
    made = table.client.post(f"{path}/rotate", json={"grace_days": 2}, headers=API).json
    assert made["hud_secret"] != table.secret
    assert made["grace_ends"] == table.server.clock() + 2 * DAY
    assert table.client.delete(f"{path}/grace", headers=API).status_code == 204
    assert table.client.get(path, headers=API).json == made | {"grace_ends": None}
