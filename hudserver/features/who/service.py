"""Who is about and open to roleplay."""

import msgspec

from hudserver.rules.sheet import require_active
from hudserver.services import blocks, personal_data
from hudserver.services.documents import AVATAR, CHARACTER
from hudserver.services.game import Game
from hudserver.services.sheets.appearance import APPEARANCE, appearance_of, own_appearance, worn_sheet
from hudserver.store.documents import Kind
from hudserver.text import as_a_name, quoted

MOST = 200
_ABOUT = "about"
_LATE_SECONDS = 60


class Listing(msgspec.Struct):
    avatar: str
    character: str
    region: str
    seen: int


LISTING = personal_data.owned(
    Kind("listing", Listing, indexes=lambda each: [(_ABOUT, f"{each.seen:012}\t{each.avatar}")]),
    "avatar",
    exported_as="who",
)


def is_used(game: Game) -> bool:
    return game.tx.count(_ABOUT) > 0


def is_open(game: Game) -> bool:
    return appearance_of(game, game.me.active).open_to_roleplay


def set_open(game: Game, region: str, *, wanted: bool) -> None:
    """The choice is the character's, so that listing one does not give away a player's others."""
    if wanted:
        require_active(worn_sheet(game))
    own_appearance(game).open_to_roleplay = wanted
    game.tx.delete(LISTING, game.me.key)
    check_in(game, region)


def check_in(game: Game, region: str) -> None:
    me = game.me
    if me.active and is_open(game):
        game.tx.put(LISTING, me.key, Listing(me.key, me.active, region, game.now))


def about(game: Game) -> list[str]:
    """A line for each, by region and then by name. Those who are away or suspended are left out.

    So is anyone with a block between them and the actor, either way: the list says where they can be found.
    """
    since = game.now - 2 * game.settings.heartbeat_seconds - _LATE_SECONDS
    keys = [each.partition("\t")[2] for each in game.tx.members(_ABOUT, after=f"{since:012}", limit=MOST)]
    mine, theirs = blocks.blocked_by(game, game.me.key), game.tx.browse_by_id(blocks.BLOCKS, keys)
    keys = [each for each in keys if each not in mine and game.me.key not in theirs.get(each, ())]
    playing = {each.active for each in game.tx.browse(AVATAR, keys) if not each.suspended(game.now)}
    regions = {
        each.character: each.region for each in game.tx.browse(LISTING, keys) if each.character in playing
    }
    lines = []
    for character in game.tx.browse(CHARACTER, list(regions)):
        look, region = next(iter(game.tx.browse(APPEARANCE, [character.id])), None), regions[character.id]
        if look and look.open_to_roleplay and look.presence != "afk" and character.status == "active":
            notes = [
                look.title and quoted(look.title),
                region and f"in {region}",
                "OOC" * (look.presence == "ooc"),
            ]
            lines.append((region, ", ".join(filter(None, [as_a_name(character.name), *notes]))))
    return [line for _, line in sorted(lines)]
