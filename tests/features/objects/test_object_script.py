"""lsl/object.lsl in the tests' region, beside real HUDs and the real server."""

import pytest

from hudserver.features.health.service import health
from hudserver.rules.inventory import count_of
from tests.region import OPENSIM, PLATFORMS, Drop, Status, script
from tests.shared.objects import URL, api, rez_and_claim
from tests.sim import Sim


@pytest.fixture(params=PLATFORMS, ids=lambda each: each.shard)
def sim(table, request):
    return Sim(table, request.param)


@pytest.fixture
def gail(sim):
    return sim.arrive("Gail", role="gm")


@pytest.fixture
def ann(sim):
    return sim.player("Ann", "Mojo", metres=1)


def uses(sim):
    return len(sim.table.events(kind="object"))


def test_a_claimed_door_is_failed_then_passed_and_tells_other_scripts(sim, gail, ann):
    door = rez_and_claim(sim, gail, "Door", "Vault", test="tech", modifier=50, open_for="20s")
    with sim.dice("d100:98"):
        door.touch(by=ann)
    door.touch(by=ann)
    assert "try “Vault” again" in ann.heard[-1]
    assert not door.link_messages
    sim.table.wait(300)
    with sim.dice("d100:12"):
        door.touch(by=ann)
    assert "It opens" in gail.heard[-1]
    assert (door.link_messages, door.phantom) == ([(4815, "open", ann.key)], True)
    sim.region.run(20)
    assert (door.link_messages[-1][1], door.phantom, door.prims[0].alpha) == ("close", False, 1.0)
    assert not door.linkset_data


def test_a_door_that_is_linked_to_more_only_sends_the_message(sim, gail, ann):
    door = rez_and_claim(sim, gail, "Door", "Vault", boxes=3, open_for="1m")
    door.touch(by=ann)
    assert (door.link_messages[0][1], door.phantom) == ("open", False)


def test_only_a_gm_who_stands_beside_it_can_claim(sim, gail, ann):
    prim = ann.rez(script("object.lsl", SERVER_URL=URL))
    prim.touch(by=ann)
    assert "A GM can claim it" in ann.heard[-1]
    gail.position = (200, 128, 20)
    prim.touch(by=gail)
    assert gail.heard[-1][-5:-1] in gail.dialog.message
    gail.pick("Door")
    assert "Stand within 20 m" in gail.heard[-1]
    gail.pick("Not mine")
    sim.table.wait(5)
    prim.touch(by=gail)
    assert (gail.dialog, "object claim" in gail.heard[-1]) == (None, True)
    assert api(sim.table, "GET").json["items"] == []


def test_a_purchase_and_a_toll_are_agreed_on_the_hud(sim, gail, ann):
    vendor = rez_and_claim(sim, gail, "Vendor", "Kiosk", sells="medkit for 5 credits")
    door = rez_and_claim(sim, gail, "Door", "Turnstile", price="medkit")
    gail.type(11, "grant Ann 5 credits test")
    gail.pick("Yes")
    vendor.touch(by=ann)
    sim.pick(ann, "Medkit", "Yes")
    assert count_of(sim.sheet(ann), "medkit") == 1
    door.touch(by=ann)
    assert not door.link_messages
    ann.pick("Yes")
    assert (door.link_messages[0], count_of(sim.sheet(ann), "medkit")) == ((4815, "open", ann.key), 0)


def test_a_hazard_catches_those_who_come_near_or_bump_into_it(sim, gail, ann):
    sim.table.run(lambda game: health.heal(game, game.sheet_of(ann.key), "health", 40))
    hazard, whole = rez_and_claim(sim, gail, "Hazard", "Acid", fail_damage=4), sim.sheet(ann).value("health")
    sim.region.run(30)
    assert uses(sim) == 0, "she was standing there before it was a hazard"
    ann.position = (140, 128, 20)
    sim.region.run(2)
    ann.position = (130, 128, 20)
    sim.region.run(30)
    assert f"{whole - 4}/" in ann.hud.hover_text
    sim.table.wait(60)
    hazard.bump(ann)
    assert sim.sheet(ann).value("health") == whole - 8


@pytest.mark.parametrize("fate", ["copied", "given", "deeded", "revoked"])
def test_it_drops_its_key_and_says_so_and_can_be_claimed_again(sim, gail, ann, fate):
    door = rez_and_claim(sim, gail, "Door", "Vault")
    if fate == "given":
        door.give_to(ann)
    if fate == "deeded":
        door.owner = sim.region.avatar("A Group")
        door.script.post("changed", 0x80)
    elif fate == "revoked":
        api(sim.table, "DELETE", f"/{door.id}")
    else:
        door.drop()
    door.touch(by=ann)
    assert any("until a GM claims it by" in line and ". It does" in line for line in ann.heard)
    assert uses(sim) == 0
    if fate != "revoked":
        sim.table.wait(5)
        door.touch(by=gail)
        sim.pick(gail, "Existing…", "Vault", "Yes")
        door.touch(by=ann)
        assert uses(sim) == 1


def test_the_server_refuses_a_claimed_key_from_another_prim(sim, gail, ann):
    door = rez_and_claim(sim, gail, "Door", "Vault")
    sim.region.inject(Status(503))
    with sim.region.at_once():
        door.touch(by=ann)
    sent = sim.region.requests[-1]
    for header in ("X-SecondLife-Object-Key", "X-SecondLife-Owner-Key"):
        assert (
            sim.table.client.post(URL, data=sent.body, headers=sent.headers | {header: ann.key}).status_code
            == 403
        )


def test_a_lost_reply_is_asked_for_again_and_acts_once(sim, gail, ann):
    door = rez_and_claim(sim, gail, "Door", "Café door")
    door.name = name = "Café door" if sim.region.platform is OPENSIM else "Cafe door"
    sim.region.inject(Drop())
    door.touch(by=ann)
    sim.region.run(90)
    assert (uses(sim), door.link_messages[0][1], door.name) == (1, "open", name)


@pytest.mark.slow
def test_a_crowd_keeps_within_the_throttles_and_is_told_when_the_server_is_away(sim, gail):
    door = rez_and_claim(sim, gail, "Door", "Vault")
    crowd = [sim.region.avatar(f"Extra {number}") for number in range(60)]

    def rush(rounds):
        for _ in range(rounds):
            with sim.region.at_once():
                for avatar in crowd:
                    door.touch(by=avatar)
            sim.region.run(2)
        sim.region.run(60)

    rush(3)
    assert uses(sim) >= 31
    assert any("Too many people" in line for line in crowd[-1].heard)
    sim.region.outage = Status(503)
    rush(40)
    assert any("outcome is unknown" in line for line in crowd[0].heard)
    assert any("not answering" in line for line in crowd[5].heard)
    sim.region.outage, before = None, uses(sim)
    sim.region.run(120)
    door.touch(by=crowd[0])
    assert uses(sim) == before + 1
