"""NPCs that fight by themselves. Their turns are played in the request that brings them up."""

from collections.abc import Iterator
from contextlib import contextmanager

from hudserver.dice.source import any_of
from hudserver.errors import Refusal
from hudserver.features.combat import service as combat
from hudserver.features.effects.rules.bearing import bar
from hudserver.features.effects.rules.effect import ATTACK
from hudserver.features.gear.rules import goods
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import gear
from hudserver.features.scenes.rules.fights import Arena
from hudserver.features.scenes.service import fights, turns
from hudserver.features.scenes.service.scenes import Scene, scene_of
from hudserver.features.scenes.service.turns import NPC_AUTOMATIC
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.game import PASSIVE_KINDS, Game
from hudserver.store.events import Event

# With nobody else left standing, NPCs that cannot hurt each other would fill the chat for ever.
MOST_TURNS_IN_A_ROW = 30


def follow_up(game: Game) -> list[Event]:
    """The NPCs act in each fight that the action touched."""
    # Skip plain rolls: they are the commonest request, and never make it an attacking NPC's turn.
    deeds = [event for event in game.tx.events if event.kind not in ("roll", *PASSIVE_KINDS)]
    touched = [game.sheet(each) for event in deeds for each in event.characters if game.has_open(each)]
    scenes = {scene.id: scene for sheet in touched if (scene := scene_of(game, sheet))}
    return [event for scene in scenes.values() for event in _play(game, scene)]


# After the fights have caught up with the action.
hooks.before_commit(follow_up, order=60)


@turns.on_waiting
def catch_up(game: Game, scene: Scene) -> list[Event]:
    """One waiting NPC's turn. `follow_up` plays on from there."""
    waiting = _waiting(game, scene)
    return _take_turn(game, scene, waiting[0]) if waiting else []


def _play(game: Game, scene: Scene) -> Iterator[Event]:
    # The end of one round and the start of the next can both pass before a player is up.
    most = max(MOST_TURNS_IN_A_ROW, 2 * len(scene.fight.standing()) if scene.fight else 0)
    for _ in range(most):
        if not (waiting := _waiting(game, scene)):
            return
        yield from _take_turn(game, scene, waiting[0])
    for sheet in _waiting(game, scene)[:1]:
        news = f"{sheet.name} waits: NPCs have taken {most} turns in a row, and their fight is not over."
        command = f"npc auto ={sheet.id}"
        game.notify(game.player_of(sheet), news, command=command, least=Role.GM, essential=True)


def _waiting(game: Game, scene: Scene) -> list[Sheet]:
    up = map(game.sheet, scene.fight.up if scene.fight else ())
    return [sheet for sheet in up if turns.is_automatic(game, sheet)]


def _take_turn(game: Game, scene: Scene, sheet: Sheet) -> list[Event]:
    try:
        with _acting_as(game, sheet):
            return _act(game, turns.arena_of(game, scene), sheet)
    # The action that brought the NPC up has been rolled, and must stand whatever the NPC cannot do.
    except Refusal as refusal:
        game.tx.delete(NPC_AUTOMATIC, sheet.id)
        turns.prompt(game, sheet)
        text = f"{sheet.name} no longer fights by itself: {refusal}"
        return [game.record("fight", text, about=[sheet], visibility="private", facts={"scene": scene.id})]


def _act(game: Game, arena: Arena, sheet: Sheet) -> list[Event]:
    usable = [
        each
        for each in combat.usable(game, sheet)
        if not each.empty or _can_reload(sheet, each.slot or each.key)
    ]
    targets = [each for each in arena.opponents(sheet) if not arena.mechanic.is_out(arena.fight, each)]
    if not usable or not targets or bar(sheet, ATTACK):
        return fights.pass_turn(game, sheet)
    means = max(usable, key=lambda each: (each.usual_damage, not each.empty))
    if means.empty:
        return gear.reload(game, sheet, means.slot or means.key)
    last = {each.id: arena.fight.fighters[each.id].last_attack for each in targets}
    attackers = [each for each in targets if (made := last[each.id]) and made.target == sheet.id]
    return combat.attack(game, sheet, any_of(attackers or targets, game.dice), means)


def _can_reload(sheet: Sheet, slot: str) -> bool:
    weapon = gear.need_owned(sheet, slot).spec.weapon
    if weapon is None or not sheet.rules.find(Gear) or sheet.barred(Action.USE):
        return False
    return goods.affords(sheet, goods.Goods(dict(weapon.ammo_price)))


@contextmanager
def _acting_as(game: Game, sheet: Sheet) -> Iterator[None]:
    played, game.npc, game.unprompted = game.npc, sheet.id, True
    try:
        yield
    finally:
        game.npc, game.unprompted = played, False
