"""A place to operate in."""

from hudserver.features.scenes.service import scenes


def clinic(table, *players, facility=True):
    def arrange(game):
        sheets = [game.sheet_of(player.key) for player in players]
        members = {sheet.id: scenes.Member() for sheet in sheets}
        game.tx.put(
            scenes.SCENE, "ward", scenes.Scene("ward", "Ward", game.now, facility=facility, members=members)
        )
        for sheet in sheets:
            sheet.character.scene = "ward"

    table.run(arrange)
