from urllib.parse import urlsplit

import pytest

from hudserver.services.access import operator, roles, sessions
from hudserver.services.actor import Role
from tests.table import Table
from tests.visitor import Visitor


def role_of(table, visitor, community="main"):
    """None for someone who is not signed in."""
    session = sessions.load(table.server, visitor.client.get_cookie("hud_session").value)
    actor = sessions.actor_in(table.server, session, community)
    role = table.server.run(community, actor, lambda game: game.role)
    return role if role or actor.avatar else None


def link(player, **fields):
    return urlsplit(player.ok("web", **fields).last("url")[0]).path


def test_a_link_works_once_and_looking_at_it_does_not_use_it(table):
    path = link(table.player("Ann"))
    first, second = Visitor(table), Visitor(table)
    assert "Ann" in second.get(path).text
    first.post(path)
    assert second.post(path).status_code == 404
    assert (role_of(table, first), role_of(table, second)) == (Role.PLAYER, None)


def test_links_and_sessions_expire(table):
    ann = table.player("Ann")
    path, signed_in = link(ann), Visitor(table, ann)
    table.wait(601)
    assert Visitor(table).post(path).status_code == 404
    table.wait(7 * 86_400)
    assert role_of(table, signed_in) is None


def test_a_staff_sign_in_needs_the_staff_signature_and_ends_with_the_role(table):
    gm = table.gm()
    signed, unsigned = Visitor(table, gm), Visitor(table)
    unsigned.post(link(gm, personal_key=None))
    assert (role_of(table, signed), role_of(table, unsigned)) == (Role.GM, Role.PLAYER)
    table.run(lambda game: roles.reissue(game, gm.key))
    assert role_of(table, signed) == Role.PLAYER


def test_a_sign_in_is_for_one_community(table):
    Table(table.server, community="other")
    assert role_of(table, Visitor(table, table.gm(role="admin")), "other") is None


def test_the_operators_session_ends_when_the_token_is_reset(table):
    table.server.admin_token = None
    visitor = Visitor(table)
    assert visitor.post("/sign-in", token="wrong").status_code == 403
    visitor.post("/sign-in", token=operator.reset_token(table.server))
    assert role_of(table, visitor) == Role.OPERATOR
    operator.reset_token(table.server)
    assert role_of(table, visitor) is None


def test_signing_out_ends_the_session_on_the_server(table):
    visitor = Visitor(table, table.player("Ann"))
    cookie = visitor.client.get_cookie("hud_session").value
    visitor.post("/sign-out")
    assert sessions.load(table.server, cookie) == sessions.Session()


@pytest.mark.parametrize("borrowed", [False, True])
def test_a_form_needs_this_browsers_token(table, borrowed):
    visitor = Visitor(table, table.player("Ann"))
    assert visitor.post("/sign-out", csrf=Visitor(table).form_token() if borrowed else "").status_code == 400
    assert role_of(table, visitor) == Role.PLAYER


def test_signing_in_with_a_real_browser(table, tab):
    tab.goto("/sign-in")
    tab.check("sign-in")
    tab.goto(link(table.player("Ann")))
    tab.check("sign-in-link")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/c/main/")
