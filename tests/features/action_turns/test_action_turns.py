from tests.table import Table


def test_the_turn_prompt_offers_no_attack_in_a_game_without_one(server):
    table = Table(server, "cyno")
    ann, bo = table.player("Ann", reflex=5), table.player("Bo", reflex=1)
    ann.ok("scene start Gate")
    ann.ok("scene invite bo")
    bo.ok("accept")
    for player, command in ((ann, "fight join"), (bo, "fight join"), (ann, "fight start")):
        player.ok(command)
    offered = {label for each in (ann, bo) for label in each.do("turn").labels}
    assert "Roll" in offered
    assert "Attack" not in offered
