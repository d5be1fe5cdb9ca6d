"""Cyno's Role-Play: a character rolled up and a life saved, through the script."""

from tests.shared import cyno
from tests.sim import Sim

table = cyno.table


def sixes(face, values):
    return " ".join([f"d6:{face}"] * 3 * values)


def test_a_character_is_rolled_up_put_in_a_coma_and_saved_through_the_script(table):
    sim = Sim(table)
    ann, bob, cy = sim.arrive("Ann"), sim.arrive("Bob"), sim.arrive("Cy", role="gm")

    sim.menu(ann, "Create", "Step by step", "Human")
    ann.answer("Ada")
    with sim.dice(f"{sixes(4, 2)} d2:1"):
        ann.pick("Roll")
    ann.pick("20")
    for _ in ("height", "nationality"):
        ann.answer("")
    sim.pick(ann, "150", "Keep")
    with sim.dice(f"{sixes(5, 1)} {sixes(3, 12)}"):
        ann.pick("Roll")
    sim.pick(ann, "Beauty", "Health", "Done", "Done")
    with sim.dice(f"{sixes(3, 1)} d4:2"):
        ann.pick("Roll")
    sim.pick(ann, "Done", "Done", "Fighter", "Yes", "Done", "Hand to Hand", "50", "Done")
    sim.pick(ann, "Light", "40", "Done", "Done")
    ann.answer("Fears nothing, wrongly.")
    ann.pick("Finish")
    assert ann.hud.hover_text == "Ada\nDamage Points 11/11\nPower Points 9/9\nXP 0"
    sheet = sim.sheet(ann)
    assert [sheet.value(key) for key in ("health", "beauty", "money", "skill_points")] == [15, 9, 120, 160]

    sim.menu(bob, "Create", "Medic")
    bob.answer("Doc")
    sim.menu(cy, "GM…", "Hurt", "Ada", "10")
    sim.menu(ann, "Health…", "Take damage", "2")
    sim.menu(cy, "GM…", "Table…", "Pass time", "2 hours", "Yes")
    assert ann.hud.hover_text.endswith("-3/11\nPower Points 9/9\nXP 0\nIn a coma, untreated")
    with sim.dice("d100:7"):
        sim.menu(bob, "Health…", "Treat", "Ada")
    sim.menu(cy, "GM…", "Table…", "Pass time", "1 day", "Yes")
    sim.menu(cy, "GM…", "Heal", "Ada", "5")
    assert "Ada wakes" in bob.heard[-1]
    assert ann.hud.hover_text == "Ada\nDamage Points 2/11\nPower Points 9/9\nXP 0"
