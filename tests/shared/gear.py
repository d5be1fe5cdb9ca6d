"""Looking at a character's items, wearing them down, and clicking through their menus."""


def items(player):
    return player.sheet.character.items


def wear_down(player, slot, **state):
    def change(game):
        item = game.sheet_of(player.key).character.items[slot]
        for name, amount in state.items():
            setattr(item, name, amount)
        game.record("damage", "Wear")

    player.table.run(change)


def click(player, *labels):
    for label in labels:
        answer = player.pick(label)
        assert not answer.refused, answer.refused
    return answer
