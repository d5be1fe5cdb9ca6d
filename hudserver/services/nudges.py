"""Whose HUDs have something to fetch after an action."""

from hudserver.services.game import Game


def with_news(game: Game) -> set[str]:
    """`game.nudged`, less those who have heard all of it in chat and whose characters are as they were.

    Call it after `inbox.spare_listeners`, which blanks the messages that were heard.
    """
    events = {event.receipt: event for event in game.tx.events}
    heard, unheard = set[str](), set[str]()
    for avatar, notice in game.notices:
        is_spared = notice.receipt in events and not (notice.text or notice.command)
        (heard if is_spared else unheard).add(avatar)
    if idle := heard - unheard:
        changed = {each.character for event in events.values() for each in event.changes}
        changed |= {each.character for event in events.values() for each in event.edits}
        idle -= {game.sheet(each).avatar for each in changed if game.has_open(each)}
    return game.nudged - idle
