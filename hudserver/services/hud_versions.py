"""When to tell a wearer that there is a newer HUD."""

from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.hud_script import shipped_version
from hudserver.store.documents import Kind

# By avatar: when they were last told.
_REMINDED = Kind("hud_reminder", int, ttl_seconds=DAY_SECONDS)


def remind_now(game: Game) -> bool:
    """True once a day for a HUD that is out of date. A client that reports no version is not a HUD."""
    if not 0 < game.me.hud_version < max(shipped_version(), game.settings.least_hud_version):
        return False
    last = game.tx.get(_REMINDED, game.me.key)
    if last is not None and game.now - last < DAY_SECONDS:
        return False
    game.tx.put(_REMINDED, game.me.key, game.now)
    return True
