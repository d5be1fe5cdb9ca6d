"""Clicking through the menus of creation."""


def clicks(player, *labels):
    for label in labels:
        answer = player.pick(label)
        assert not answer.refused, answer.refused
    return answer
