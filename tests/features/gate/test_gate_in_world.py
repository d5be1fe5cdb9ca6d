"""The gate, the HUD with no secret and the attacher, as the shipped scripts, against the real server."""

import re

import pytest

from hudserver.features.gate.service import gates
from hudserver.features.gate.service.scripts import attacher_script
from hudserver.features.objects.service import objects
from hudserver.services.access import own_keys, roles
from tests.region import BODY_POINT, HUD_POINT, OPENSIM, PLATFORMS, Cut, Status, lint
from tests.sim import URL, Sim

GATE_CHANNEL, KEY_CHANNEL = -48151110, -48151111
LISTENER = f"""default {{
    state_entry() {{ llListen({KEY_CHANNEL}, "", NULL_KEY, ""); }}
    touch_start(integer n) {{ llRegionSay({GATE_CHANNEL}, "1{URL}"); }}
    listen(integer c, string n, key k, string text) {{ llOwnerSay("overheard " + text); }}
}}"""
FALSE_GATE = f'default {{ touch_start(integer n) {{ llRegionSay({KEY_CHANNEL}, "{"f" * 64}"); }} }}'


@pytest.fixture(params=PLATFORMS, ids=lambda platform: platform.name)
def sim(table, request):
    return Sim(table, request.param)


@pytest.fixture
def olive(sim):
    return sim.region.avatar("Olive Resident")


@pytest.fixture
def gate(sim, olive):
    return sim.gate(olive)


@pytest.fixture
def ann(sim):
    return sim.region.avatar("Ann Resident")


def rolls(avatar):
    avatar.chat.clear()
    avatar.type(11, "roll 2d6")
    return any(re.search(r"#\w{8}$", line) for line in avatar.heard)


def key_of(sim, avatar):
    return sim.table.run(lambda game: own_keys.of(game, avatar.key))


def worn_by(avatar):
    return {thing.name: thing.point for thing in avatar.region.things if thing.owner is avatar}


def test_a_newcomer_is_given_the_hud_links_it_with_one_click_and_plays_anywhere(sim, gate, ann):
    gate.touch(by=ann)
    assert {name for _, name in ann.received} == {"HUD", "Titler"}
    hud = ann.wear(sim.gate_hud, boxes=3)
    assert "not linked" in hud.hover_text and not rolls(ann) and key_of(sim, ann) is None
    ann.pick("Link")
    assert not ann.dialogs and hud.labels and rolls(ann)
    gate.detach()
    ann.teleport()
    hud.attach()
    assert rolls(ann)


def test_saying_no_links_nothing_and_touching_the_gate_asks_again(sim, gate, ann):
    ann.wear(sim.gate_hud)
    ann.pick("No")
    assert key_of(sim, ann) is None
    gate.touch(by=ann)
    ann.pick("Link")
    assert rolls(ann) and not ann.received


def test_the_key_reaches_that_hud_alone_and_never_a_new_owner(sim, gate, ann):
    ann.wear(LISTENER, point=BODY_POINT)
    hud, bob = sim.link(ann), sim.region.avatar("Bob Resident")
    key = key_of(sim, ann)
    assert [chat.to for chat in sim.region.said if key in chat.text] == [hud.key]
    assert key not in repr(hud.linkset_data)
    hud.give_to(bob)
    hud.attach()
    assert key not in repr(vars(hud.script.program)) and not rolls(bob)
    bob.pick("Link")
    assert rolls(bob) and key_of(sim, ann) == key


def test_a_new_hud_links_with_no_gm_and_the_old_one_says_so(sim, gate, ann):
    old = sim.link(ann)
    old.detach()
    sim.link(ann)
    assert rolls(ann)
    ann.hud.detach()
    old.attach()
    assert "not linked" in old.hover_text and not rolls(ann)
    old.touch()
    ann.pick("Link")
    assert rolls(ann)


def test_a_community_moves_over_one_player_at_a_time(sim, gate):
    ann, bob = sim.arrive("Ann"), sim.arrive("Bob")
    secret_hud = ann.hud
    assert not ann.dialogs
    secret_hud.detach()
    sim.link(ann).detach()
    secret_hud.attach()
    assert not rolls(ann) and "gate" in ann.heard[-1]
    assert rolls(bob)


def test_staff_still_pair_and_their_key_is_not_left_in_the_object(sim, gate, ann):
    sim.player("Bob", "Mojo")
    hud = sim.link(ann)
    sim.menu(ann)
    code = sim.table.run(lambda game: roles.grant(game, ann.key, "gm")).pairing_code
    sim.menu(ann, "Pair")
    ann.answer(code)
    hud.attach()
    ann.type(11, "award mojo 1 welcome")
    ann.pick("Yes")
    assert sim.table.events(kind="award")
    assert sim.table.run(lambda game: game.avatar(ann.key).personal_key) not in repr(hud.linkset_data)


def test_when_two_attachments_ask_neither_is_linked(sim, gate, ann):
    other, hud = ann.wear(LISTENER, point=BODY_POINT), ann.wear(sim.gate_hud)
    other.touch()
    assert "Two of your attachments" in ann.heard[-1]
    ann.pick("Link")
    assert key_of(sim, ann) is None
    other.detach()
    sim.region.run(5)
    hud.attach()
    ann.pick("Link")
    assert rolls(ann)


def test_the_gate_ignores_what_is_not_worn_and_another_communitys_hud(sim, gate, ann):
    ann.rez(LISTENER).touch()
    ann.wear(sim.gate_hud.replace("/v1/main", "/v1/other"))
    assert not ann.dialogs


def test_a_false_gate_can_neither_link_a_hud_nor_unlink_one(sim, gate, ann):
    bob, hud = sim.region.avatar("Bob Resident"), ann.wear(sim.gate_hud)
    before = len(sim.region.requests)
    bob.wear(FALSE_GATE).touch()
    bob.type(KEY_CHANNEL, "f" * 64)
    assert len(sim.region.requests) == before
    false_gate = bob.rez(FALSE_GATE)
    false_gate.touch()
    assert "not linked" in hud.hover_text
    ann.pick("Link")
    false_gate.touch()
    assert rolls(ann)


def test_two_gates_in_a_region_make_one_key(sim, gate, olive, ann):
    sim.gate(olive)
    sim.link(ann)
    ann.pick("Link")
    assert len(sim.table.events(kind="link")) == 1 and rolls(ann)


def test_a_cut_reply_is_asked_for_again_and_an_outage_is_told(sim, gate, ann):
    sim.region.inject(Cut())
    sim.link(ann)
    sim.region.run(30)
    assert len(sim.table.events(kind="link")) == 1 and rolls(ann)
    sim.region.outage, bob = Status(503), sim.region.avatar("Bob Resident")
    sim.link(bob)
    sim.region.run(120)
    assert "not answering. Touch the gate again" in bob.heard[-1]


def test_a_gate_that_changes_hands_or_is_revoked_links_nobody(sim, gate, olive, ann):
    gate.give_to(ann)
    gate.drop()
    sim.link(ann)
    assert gate.hover_text == "Out of order" and key_of(sim, ann) is None
    other = sim.gate(olive)
    sim.table.run(lambda game: [objects.revoke(game, each.id) for each in gates.every(game)])
    other.reset()
    assert "revoked" in olive.heard[-1]


def test_a_group_gate_serves_members_alone(sim, olive, ann):
    gate = sim.gate(olive, group_only=True)
    gate.group = sim.region.new_key()
    hud = ann.wear(sim.gate_hud)
    gate.touch(by=ann)
    assert not ann.dialogs and not ann.received
    ann.group = gate.group
    hud.touch()
    ann.pick("Link")
    assert rolls(ann)


def test_an_arrival_with_no_hud_is_asked_once_and_may_decline(sim, olive, ann):
    olive.position = (10, 10, 20)
    bob, cy = sim.region.avatar("Bob Resident"), sim.arrive("Cy")
    gate = sim.gate(olive, attach=True)
    olive.position, olive.chat[:] = (200, 200, 20), []
    ann.position = bob.position = cy.position = gate.position
    sim.region.run(30)
    for avatar, granted in (ann, True), (bob, False):
        for question in list(avatar.permission_questions):
            question.answer(granted)
    ann.pick("Link")
    assert worn_by(ann) == {"HUD": HUD_POINT, "Titler": BODY_POINT} and rolls(ann)
    sim.region.run(200)
    assert not bob.permission_questions and not cy.permission_questions
    assert [thing for thing in sim.region.things if thing.in_world and not thing.point] == [gate]
    assert not any("right-click" in line for line in olive.heard)


@pytest.mark.parametrize("allowed", [True, False])
def test_the_experience_variant_attaches_unasked_or_falls_back_on_the_dialog(table, allowed):
    sim, attacher = Sim(table), attacher_script(experience=True)
    assert lint(attacher) == []
    sim.region.allows_experience = allowed
    olive, ann = sim.arrive("Olive"), sim.region.avatar("Ann Resident")
    sim.gate(olive, attach=True, attacher=attacher)
    sim.region.run(30)
    assert (len(worn_by(ann)), len(ann.permission_questions)) == ((2, 0) if allowed else (0, 2))


@pytest.mark.slow
def test_a_crowd_links_within_the_throttles_and_the_memory(sim, olive):
    sim.region.measure_every_call = True
    gate = sim.gate(olive, attach=True)
    sim.region.measure_every_call = False
    crowd = [sim.region.avatar(f"Extra{n} Resident") for n in range(99)]
    with sim.region.at_once():
        for avatar in crowd[:30]:
            avatar.wear(sim.gate_hud)
    sim.region.run(40)
    with sim.region.at_once():
        for avatar in crowd[:30]:
            avatar.pick("Link")
        for avatar in crowd[70:]:
            gate.touch(by=avatar)
    sim.region.run(400)
    assert len(sim.table.events(kind="link")) == 30
    assert all(avatar.received for avatar in crowd[70:])
    assert all(len(avatar.permission_questions) == 2 for avatar in crowd[30:])


def test_the_hud_counts_speech_and_sends_none_of_it(sim):
    ann = sim.arrive("Ann")
    for text in "Keep moving.", " ", "/me waves":
        ann.type(2, text)
    ann.type(11, "roll")
    assert sim.region.requests[-1].form["posts"] == "2"
    assert not any(b"moving" in request.body for request in sim.region.requests)


@pytest.mark.parametrize("sim", [OPENSIM], indirect=True, ids=str)
def test_a_gate_with_an_accent_in_its_name_links_and_keeps_its_name(sim, gate, ann):
    gate.name = "Café Gate"
    sim.link(ann)
    assert rolls(ann) and gate.name == "Café Gate"
