"""Own keys at the server: what one signs for, and what voids it."""

import re

import pytest

from hudserver.errors import Forbidden, Refusal
from hudserver.features.gate.service import gates
from hudserver.features.objects.service import objects
from hudserver.services.access import hud_secrets, own_keys
from hudserver.services.actor import Actor
from hudserver.services.hosting import communities
from hudserver.services.refereeing import suspensions
from tests.backups.stores import backed_up, bring_in, held, restore
from tests.table import Answer, lines_within_limits, signed
from tests.visitor import Visitor


@pytest.fixture
def gate(table):
    return table.run(lambda game: gates.create(game, "Gate"))


def ask(table, thing, player, command="link", **fields):
    body, headers = signed(thing.key, player.key, command, table.server.clock(), object=thing.id, **fields)
    return table.client.post("/object/v1/main", data=body, headers=headers)


def link(table, gate, player):
    return Answer(lines_within_limits(ask(table, gate, player).data)).last("own")[0]


def send(table, key, player, command="roll", **fields):
    return table.post(*signed(key, player.key, command, table.server.clock(), **fields))


def statuses(table, player, *keys):
    return [send(table, key, player).status_code for key in keys]


def test_an_own_key_takes_the_secrets_place_for_that_avatar_alone(table, gate):
    ann, bob = table.player("Ann"), table.player("Bob")
    key = link(table, gate, ann)
    assert re.fullmatch("[0-9a-f]{64}", key)
    assert statuses(table, ann, key, table.secret, gate.key) == [200, 401, 401]
    assert statuses(table, bob, key, table.secret) == [401, 200]
    assert len(table.events(kind="roll")) == 2


def test_a_new_key_voids_the_older_and_a_resent_link_makes_no_new_one(table, gate):
    ann = table.player("Ann")
    old = link(table, gate, ann)
    first, again = (ask(table, gate, ann, id="same-request").text for _ in range(2))
    assert first == again
    assert statuses(table, ann, old, first.split()[1]) == [401, 200]
    assert len(table.events(kind="link")) == 2


def test_a_secret_in_its_grace_period_does_not_sign_for_a_linked_avatar(table, gate):
    ann = table.player("Ann")
    key, new = link(table, gate, ann), table.run(hud_secrets.rotate).hud_secret
    assert statuses(table, ann, table.secret, new, key) == [401, 401, 200]


def test_an_own_key_gives_no_staff_powers(table, gate):
    gm, _ = table.gm(), table.player("Ann")
    key = link(table, gate, gm)
    assert "not paired" in send(table, key, gm, "award ann 1 x", personal_key=key).text
    assert "refused" not in send(table, key, gm, "award ann 1 x", personal_key=gm.personal_key).text


def test_only_a_gate_links_and_only_an_admin_makes_one(table, gate):
    ann, gm = table.player("Ann"), table.gm()
    door = table.run(lambda game: objects.create(game, "Door", "door")[0])
    assert "A door cannot" in ask(table, door, ann).text
    assert ask(table, gate, ann, "touch").text.startswith("refused")
    with pytest.raises(Forbidden):
        table.run(lambda game: objects.create(game, "Mine", "gate"), Actor(gm.key, lambda _: True))
    table.run(lambda game: objects.revoke(game, gate.id))
    assert ask(table, gate, ann).status_code == 401
    assert statuses(table, ann, table.secret) == [200]


def test_a_suspended_avatar_gets_no_key(table, gate):
    ann = table.player("Ann")
    table.run(lambda game: suspensions.suspend(game, ann.key, "griefing", 0))
    assert ask(table, gate, ann).text.startswith("refused\tYou are suspended")


def test_with_the_shared_secret_off_only_linked_huds_and_their_sign_ins_work(table, gate):
    ann, bob = table.player("Ann"), table.player("Bob")
    key, bobs_browser = link(table, gate, ann), Visitor(table, bob)
    table.set(shared_secret=False)
    assert statuses(table, ann, key) + statuses(table, bob, table.secret, "") == [200, 401, 401]
    assert bobs_browser.get("/c/main/data").status_code == 403
    table.set(shared_secret=True)
    assert statuses(table, bob, table.secret) == [200]


def test_an_admin_who_has_not_linked_cannot_lock_themselves_out(table, gate):
    ada = table.gm("Ada", role="admin")

    def switch_off():
        actor = Actor(ada.key, lambda _: True)
        return table.run(lambda game: communities.change_settings(game, {"shared_secret": False}), actor)

    with pytest.raises(Refusal, match="Link your own HUD"):
        switch_off()
    link(table, gate, ada)
    assert not switch_off().shared_secret


def test_a_sign_in_ends_with_the_key_that_it_was_made_under(table, gate):
    ann = table.player("Ann")
    by_secret = Visitor(table, ann)
    table.secret = link(table, gate, ann)
    by_key = Visitor(table, ann)
    assert [each.get("/c/main/data").status_code for each in (by_secret, by_key)] == [403, 200]
    link(table, gate, ann)
    assert by_key.get("/c/main/data").status_code == 403


def test_voiding_every_key_does_not_bring_the_secret_back_but_removing_one_does(table, gate):
    ann = table.player("Ann")
    key = link(table, gate, ann)
    table.run(own_keys.void_all)
    assert statuses(table, ann, key, table.secret) == [401, 401]
    key = link(table, gate, ann)
    table.run(lambda game: own_keys.remove(game, "ann"))
    assert statuses(table, ann, key, table.secret) == [401, 200]


def test_a_key_outlasts_a_restore_but_does_not_sign_in_a_copy_under_another_name(table, gate):
    ann = table.player("Ann")
    key, content = link(table, gate, ann), backed_up(table.server)
    link(table, gate, ann)
    restore(table.server, content, replace=True)
    assert statuses(table, ann, key) == [200]
    bring_in(table.server, content, "main", "copy")
    table.community = "copy"
    assert statuses(table, ann, key) == [401]


def test_an_export_holds_no_key_and_an_erasure_leaves_nothing_of_the_link(table, gate, redis_client):
    ann = table.player("Ann")
    key, salt = link(table, gate, ann), table.run(lambda game: game.avatar(ann.key).own_key_salt)
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    export = table.client.get(f"/api/v1/communities/main/avatars/{ann.key}/export", headers=headers).text
    assert "links a HUD" in export
    assert key not in export and salt not in export
    table.client.delete(f"/api/v1/communities/main/avatars/{ann.key}", headers=headers)
    assert ann.key not in repr(held(redis_client))
    assert statuses(table, ann, key) == [401]


def test_the_set_up_page_leads_a_new_community_to_a_gate_whose_key_is_shown_once(table):
    operator = Visitor(table, operator=True)
    page = operator.get("/c/main/setup").text
    assert page.index("Build the gate") < page.index("See it connect") < page.index(table.secret)
    assert ">Gate</a>" not in page
    made = operator.post("/c/main/gate", name="<b>North", attach="yes", no_secret="yes").text
    [gate] = table.run(gates.every)
    assert gate.key in made and "ATTACH = TRUE" in made and "llRequestExperiencePermissions" in made
    later = operator.get("/c/main/setup").text + operator.get("/c/main/gate").text
    assert ">Gate</a>" in later and "&lt;b&gt;North" in later
    assert gate.key not in later and table.secret not in later


def test_the_gate_page_names_those_who_have_yet_to_move_over(table, gate):
    link(table, gate, table.player("Ann"))
    table.player("Bob")
    page = Visitor(table, operator=True).get("/c/main/gate").text
    assert "Linked so far: 1 avatar" in page and "<bdi>Bob</bdi>" in page and "<bdi>Ann</bdi>" not in page
