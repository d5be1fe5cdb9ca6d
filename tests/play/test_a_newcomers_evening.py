"""A newcomer meets the gate, objects and pay, all through the shipped scripts."""

import pytest

from hudserver.rules.inventory import count_of
from tests.region import PLATFORMS
from tests.shared.objects import rez_and_claim
from tests.shared.pay import roleplay, start_paying
from tests.sim import Sim


def through_the_gate(sim, gate, name, character, metres):
    avatar = sim.region.avatar(f"{name} Resident", position=(128 + metres, 128, 20))
    gate.touch(by=avatar)
    assert "HUD" in [item for _, item in avatar.received]
    sim.link(avatar)
    sim.menu(avatar, "Create", "Hacker")
    avatar.answer(character)
    return avatar


@pytest.mark.slow
@pytest.mark.parametrize("platform", PLATFORMS, ids=str)
def test_a_newcomer_links_uses_the_sims_props_and_is_paid(table, platform):
    sim = Sim(table, platform)
    gail = sim.arrive("Gail", role="gm")
    gate = sim.gate(gail)
    door = rez_and_claim(sim, gail, "Door", "Vault", test="hacking")
    vendor = rez_and_claim(sim, gail, "Vendor", "Kiosk", sells="medkit for 5 credits")
    gail.position = (128, 160, 20)
    rez_and_claim(sim, gail, "Hazard", "Acid", fail_damage=4)
    gail.hud.detach()

    ann = through_the_gate(sim, gate, "Ann", "Mojo", metres=1)
    assert table.secret not in ann.hud.script.source
    arrived = sim.sheet(ann)

    with sim.dice("d100:98"):
        door.touch(by=ann)
    door.touch(by=ann)
    assert not door.link_messages
    table.wait(300)
    with sim.dice("d100:12"):
        door.touch(by=ann)
    assert door.link_messages == [(4815, "open", ann.key)]

    vendor.touch(by=ann)
    sim.pick(ann, "Medkit", "Yes")
    assert count_of(sim.sheet(ann), "medkit") == count_of(arrived, "medkit") + 1
    assert sim.sheet(ann).value("credits") == arrived.value("credits") - 5

    ann.position = (128, 159, 20)
    sim.region.run(30)
    assert sim.sheet(ann).value("health") == arrived.value("health") - 4
    ann.position = (129, 128, 20)

    bob = through_the_gate(sim, gate, "Bob", "Brick", metres=2)
    alt = through_the_gate(sim, gate, "Alt", "Statue", metres=3)
    table.wait(1800)
    start_paying(table)
    roleplay(sim, [ann, bob])
    assert [sim.sheet(each).value("prestige") - arrived.value("prestige") for each in (ann, bob, alt)] == [
        10,
        10,
        0,
    ]

    before = len(table.events())
    ann.hud.detach()
    ann.wear(sim.source)
    ann.type(11, "roll")
    assert len(table.events()) == before
    assert sim.region.requests[-1].form["cmd"] == "roll" and "gate" in ann.heard[-1].lower()
