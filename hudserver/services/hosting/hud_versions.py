"""When to tell a wearer that there is a newer HUD."""

from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.hosting.hud_script import shipped_version
from hudserver.store.documents import Kind
from hudserver.text import duration

# By avatar: when they were last told.
_REMINDED = Kind("hud_reminder", int, ttl_seconds=DAY_SECONDS)
_WARNED = Kind("secret_reminder", int, ttl_seconds=DAY_SECONDS)


def reminder(game: Game) -> str | None:
    """What to say, once a day, of a HUD that is out of date. A client that reports no version is not a HUD."""
    if game.old_secret:
        left = duration(game.old_secret.until - game.now)
        return f"This HUD has been replaced, and stops working in {left}." if _due(game, _WARNED) else None
    behind = 0 < game.me.hud_version < max(shipped_version(), game.settings.least_hud_version)
    return "This HUD is out of date." if behind and _due(game, _REMINDED) else None


def _due(game: Game, told: Kind[int]) -> bool:
    last = game.tx.get(told, game.me.key)
    if last is not None and game.now - last < DAY_SECONDS:
        return False
    game.tx.put(told, game.me.key, game.now)
    return True
