from tests.visitor import Visitor


def test_fairness_counts_public_dice_alone_and_names_a_loaded_one(table):
    ann, stranger = table.player("Ann"), Visitor(table)
    table.run(lambda game: (game.dice.roll(6), game.record("roll", "Hidden", visibility="staff")))
    assert "Nobody has rolled" in stranger.get("/c/main/fairness").text
    for rolls, verdict in ((29, "Too few rolls"), (1, "Hard to put down to luck")):
        for _ in range(rolls):
            ann.ok("roll hacking", dice="d100:7")
        assert verdict in stranger.get("/c/main/fairness").text
