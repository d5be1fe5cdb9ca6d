"""Which communities need a feature's background process. `serve` runs it only while some community does."""

from hudserver.services import personal_data
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.keys import Keys
from hudserver.store.store import Store

# By the feature's name. It is a document so that it is committed, backed up and restored with what it is for.
_NEEDED = personal_data.impersonal(Kind("background", bool))


def set_needed(game: Game, feature: str, needed: bool) -> None:
    if needed:
        game.tx.put(_NEEDED, feature, True)
    else:
        game.tx.delete(_NEEDED, feature)


def communities_needing(store: Store, feature: str) -> list[str]:
    ids = store.community_ids()
    found = store.which_exist([Keys(each).document(_NEEDED.name, feature) for each in ids])
    return [each for each, needs in zip(ids, found, strict=True) if needs]
