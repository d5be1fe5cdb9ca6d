"""Three avatars play by menus alone, through the shipped script."""

from tests.sim import Sim


def test_create_hack_fight_operate_recover_and_advance(table):
    sim = Sim(table)
    ann, bob, cy = sim.arrive("Ann"), sim.arrive("Bob"), sim.arrive("Cy", role="gm")

    sim.menu(ann, "Create", "Step by step")
    ann.answer("Mojo")
    sim.pick(ann, "Female", "2464")
    for _ in ("birthday", "division"):
        ann.answer("")
    sim.pick(ann, "AGIS", "Human", "Intelligence", "Agility", "Endurance", "Strength")
    sim.pick(ann, "Own numbers", "Hacking", "60", "Done")
    for _ in ("positive", "negative", "certifications"):
        ann.answer("")
    ann.pick("Done")
    ann.answer("Came up from the docks.")
    ann.pick("Finish")
    for avatar, preset, name in ((bob, "Enforcer", "Brick"), (cy, "Medic", "Doc")):
        sim.menu(avatar, "Create", preset)
        avatar.answer(name)
    assert ann.hud.hover_text == "Mojo\nHealth 45/45\nMental 55/55\nPrestige 0"

    sim.menu(ann, "Together…", "Ask for help", "Hacking", "Difficult", "Everyone near")
    bob.pick("Accept")
    cy.pick("Accept")
    with sim.dice("d100:48"):
        ann.pick("Roll now")
    assert "48 against 60, success" in bob.heard[-1]

    sim.menu(bob, "Gear…", "Shop", "Armour", "Damper Band", "Buy", "Equip it")
    sim.menu(bob, "Scene…", "Challenge", "Mojo")
    brick_first = "d100:80 d100:10"
    with sim.dice(brick_first):
        ann.pick("Accept")
    for _ in range(3):
        with sim.dice("d100:50 d100:90"):
            sim.pick(bob, "Attack", "Pistol")
        with sim.dice(brick_first):
            ann.pick("Pass")
    with sim.dice("d100:50 d100:90"):
        sim.pick(bob, "Attack", "Pistol")
    assert ann.hud.hover_text.endswith("Health 0/45\nMental 55/55\nPrestige 0\nDefeated, wounded, critical")
    assert sim.sheet(ann).value("wounds") == 3

    sim.menu(cy, "Scene…", "Join", "Mojo")
    sim.menu(bob, "Scene…", "Set up", "Facility", "Yes")
    sim.menu(cy, "Health…", "Operate", "Mojo", "Surgery", "By wounds", "Alone")
    with sim.dice("d100:47"):
        ann.pick("Accept")
    assert "47 against 57, success" in bob.heard[-1]
    with sim.dice("d10:7"):
        sim.menu(ann, "Health…", "Recover")
    assert ann.hud.hover_text == "Mojo\nHealth 4/45\nMental 55/55\nPrestige 0"

    for _ in range(2):
        sim.menu(cy, "GM…", "Award", "Mojo", "100", "Played well")
    sim.menu(ann, "Advance…", "Buy", "Specialisations…", "Hacking", "+1")
    assert (sim.sheet(ann).value("hacking"), sim.sheet(ann).value("prestige")) == (61, 0)
