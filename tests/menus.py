def click(player, *labels):
    """Opens the main menu and follows the labels. Gives the last answer."""
    player.do("menu")
    return [player.pick(label) for label in labels][-1]
