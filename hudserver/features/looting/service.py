"""Taking what a fallen NPC carried. It only moves things, and needs nobody's consent."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.gear.rules import goods
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.scenes.service.scenes import scene_of
from hudserver.rules.actions import Action
from hudserver.rules.inventory import owned
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services.game import Game
from hudserver.services.permissions import require_apart
from hudserver.services.sheets import roster
from hudserver.store.events import Event

# Keeps a balance's key apart from an item's slot.
BALANCE_MARK = "balance:"

LOOTS = Phrase("loot", "{name} takes {goods}")
FROM = Phrase("loot_from", "{goods} from {target}")


def is_allowed(rules: Ruleset) -> bool:
    gear = rules.find(Gear)
    return gear is not None and gear.looting


def lots(npc: Sheet) -> dict[str, Goods]:
    """Each thing that could be taken, by its slot or its balance's key. Implants stay in the body."""
    found = {}
    for each in owned(npc):
        if not each.spec.augments and not (each.spec.implant and each.item.equipped):
            found[each.slot] = Goods()
            found[each.slot].add_item(npc, each.slot, each.item.count)
    for key in npc.rules.need(Gear).tradeable:
        if (amount := npc.permanent(key) - max(0, npc.rules.values[key].min)) > 0:
            found[BALANCE_MARK + key] = Goods({key: amount})
    return found


def fallen(game: Game, sheet: Sheet) -> list[Sheet]:
    """The NPCs that lie in the character's scene, for showing only."""
    scene = scene_of(game, sheet)
    return [each for each in roster.browse(game, list(scene.members) if scene else []) if _has_fallen(each)]


def why_not(game: Game, sheet: Sheet) -> str | None:
    """What keeps a character from looting anyone now."""
    scene = scene_of(game, sheet)
    if scene and scene.fight:
        return "Nothing can be looted until the fight is over."
    return sheet.barred(Action.TRADE) or sheet.barred(Action.FIGHT)


def require_lootable(game: Game, sheet: Sheet, npc: Sheet) -> None:
    if npc.avatar:
        raise Refusal(f"{npc.name} is a player's character. Ask them for a trade.")
    if not _has_fallen(npc):
        raise Refusal(f"{npc.name} has not been defeated.")
    scene = scene_of(game, sheet)
    if scene is None or npc.id not in scene.members:
        raise Refusal(f"{npc.name} is not in {sheet.name}'s scene.")
    require_apart(game, [sheet, npc])


def take(game: Game, sheet: Sheet, wanted: Sequence[tuple[Sheet, Sequence[str]]]) -> Event:
    """From each NPC, the `lots` with those keys. It is said aloud, as others may have a claim."""
    game.require_control(sheet)
    rules = sheet.rules
    if not is_allowed(rules):
        raise Refusal(f"{rules.name} has no looting.")
    if reason := why_not(game, sheet):
        raise Refusal(reason)
    hauls = []
    for npc, keys in wanted:
        require_lootable(game, sheet, npc)
        carried = lots(npc)
        if not keys or not carried.keys() >= set(keys):
            raise Refusal(f"{npc.name} no longer has that.")
        taken = [carried[key] for key in dict.fromkeys(keys)]
        hauls.append(rules.say(FROM, goods=listed(each.text(rules) for each in taken), target=npc.name))
        goods.exchange([(npc, each, sheet) for each in taken])
    if not hauls:
        raise Refusal("There is nothing to take.")
    text = rules.say(LOOTS, name=sheet.name, goods="; ".join(hauls))
    return game.record("transfer", text, about=[sheet, *(npc for npc, _ in wanted)])


def _has_fallen(sheet: Sheet) -> bool:
    in_the_story = sheet.character.status in ("active", "dead")
    return sheet.avatar is None and in_the_story and sheet.barred(Action.FIGHT) is not None
