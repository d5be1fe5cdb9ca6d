from tests.shared.undoing import undone_exactly


def test_an_attack_gives_back_health_and_armour_but_not_the_shot(table):
    ann, bo = table.player("Ann", items=["pistol"]), table.player("Bo", items=["armoured_vest"])
    gm = table.gm()
    ann.ok("fight Bo")
    bo.ok("accept", "d100:80 d100:20")
    undone_exactly(gm, [bo], lambda: ann.ok("attack bo pistol", "d100:30 d100:90"))
    assert ann.sheet.character.items["pistol"].shots_fired == 1
