"""A GM's fight in one go: new NPCs, a scene, and one question to each player."""

from collections import Counter
from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.npcs.service import npcs
from hudserver.features.scenes.rules.fights import fight_rules
from hudserver.features.scenes.service import fights, scene_keeping, turns
from hudserver.features.scenes.service.fights import can_start, ready_fighters
from hudserver.features.scenes.service.scenes import NPC_SIDE, PLAYER_SIDE, SCENE, Scene, in_fight, scene_of
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet, names_of
from hudserver.services import offers
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.permissions import require_apart
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH

ENCOUNTER = "encounter"
_MOST_NAMED = 3


def why_not(game: Game, sheet: Sheet) -> str | None:
    """Why a character cannot be asked into an encounter, if it cannot."""
    if sheet.avatar is None:
        return f"{sheet.name} is an NPC. “npc fight” puts one into a fight."
    if game.is_unattended(sheet) or game.avatar(sheet.avatar).active != sheet.id:
        return f"{sheet.name} is not being played."
    if in_fight(game, sheet):
        return f"{sheet.name} is already in a fight."
    return sheet.barred(Action.FIGHT) or sheet.barred(Action.CHALLENGE)


def propose(
    game: Game, players: Sequence[Sheet], groups: Sequence[tuple[str, int]], *, automatic: bool
) -> Event:
    """Makes the NPCs, given as (template, count), and asks each player. Nothing is said aloud."""
    game.require(Role.GM)
    mechanic = fight_rules(game.rules)
    if not players or not groups:
        raise Refusal("A fight needs at least one player and one NPC.")
    for sheet in players:
        game.require_impartial(sheet)
        if reason := why_not(game, sheet):
            raise Refusal(reason)
    made = npcs.spawn_groups(game, groups)
    if automatic:
        npcs.set_automatic(game, made, wanted=True)
    scene = _meeting_place(game, players, made[0])
    fights.require_dice(game, scene)
    for npc in made:
        scene_keeping.move(game, scene, npc)
        scene.members[npc.id].side = NPC_SIDE if mechanic.has_sides else ""
    opening = f"{game.actor_name} sets {names_of(made)} against"
    scene.awaited = _unanswered(game, scene)
    for sheet in players:
        text = f"{opening} {_terms(game, scene, sheet, players)}"
        offer = offers.propose(game, ENCOUNTER, text, made[0], sheet, {"scene": scene.id})
        scene.awaited.append(offer.id)
    text = f"{opening} {names_of(players)}"
    return game.record("scene", text, about=made, visibility="private", facts={"scene": scene.id})


def accept(game: Game, offer: Offer) -> list[Event]:
    """The last answer starts the fight. One who answers after it has started joins it."""
    npc, sheet = offers.parties(game, offer)
    game.require_control(sheet)
    scene = game.tx.get(SCENE, offer.terms["scene"])
    if scene is None or scene.has_lapsed(game.now) or not _is_open(game, scene, offer):
        raise Refusal("That fight is over, or has been called off.")
    if reason := why_not(game, sheet):
        raise Refusal(reason)
    events = scene_keeping.move(game, scene, sheet)
    side = PLAYER_SIDE if fight_rules(game.rules).has_sides else ""
    if scene.fight:
        return events + fights.take_side(game, sheet, side)
    scene.members[sheet.id].side, scene.last_used = side, game.now
    if begun := start_if_answered(game, offer):
        return events + begun
    waited_for = [game.tx.need(offers.OFFER, each).recipient_character for each in _unanswered(game, scene)]
    text = sheet.rules.say(fights.READY, name=sheet.name, side="")
    if waited_for:
        text += f". Waiting for {names_of([game.sheet(each) for each in waited_for if each])}"
    return [
        *events,
        game.record("fight", text, about=[sheet, npc], visibility="private", facts={"scene": scene.id}),
    ]


def start_if_answered(game: Game, offer: Offer) -> list[Event]:
    """Call this once an offer has been closed, whatever the answer was."""
    scene = game.tx.get(SCENE, offer.terms["scene"])
    if scene is None or offer.id not in scene.awaited or _unanswered(game, scene):
        return []
    return _begin(game, scene) if can_start(game, scene) else []


def start(game: Game, scene: Scene) -> list[Event]:
    """Without waiting for the rest, who can still accept and join in."""
    game.require(Role.GM)
    if not can_start(game, scene):
        raise Refusal("That scene has no fight that a player has accepted and that waits to start.")
    return _begin(game, scene)


def _terms(game: Game, scene: Scene, sheet: Sheet, players: Sequence[Sheet]) -> str:
    """What one player agrees to. A long list of names would push Accept onto a second page."""
    few = len(players) <= _MOST_NAMED
    party = names_of(players) if few else f"{sheet.name} and {len(players) - 1} others"
    terms = f"{party} in {scene_keeping.described(scene)}. {fight_rules(game.rules).risks(game.rules)}"
    other = scene_of(game, sheet)
    if other and other is not scene:
        terms += f" {sheet.name} will leave {scene_keeping.title(other)}."
    return terms


def _begin(game: Game, scene: Scene) -> list[Event]:
    ready = ready_fighters(game, scene)
    fights.require_dice(game, scene)
    require_apart(game, ready)
    sides = {sheet.id: scene.members[sheet.id].side or "" for sheet in ready}
    return turns.begin(game, scene, sides, fight_rules(game.rules).outbreak_kind())


def _is_open(game: Game, scene: Scene, offer: Offer) -> bool:
    """Whether the fight that was offered is still to come, or running."""
    if scene.fight:
        return offer.sender_character in scene.fight.fighters
    return offer.id in scene.awaited and any(sheet.avatar is None for sheet in ready_fighters(game, scene))


def _unanswered(game: Game, scene: Scene) -> list[str]:
    waiting = (game.tx.get(offers.OFFER, each) for each in scene.awaited)
    return [offer.id for offer in waiting if offer and offer.expires > game.now]


def _meeting_place(game: Game, players: Sequence[Sheet], leader: Sheet) -> Scene:
    """The scene that most of the players are in, or else a new one."""
    shared = Counter(scene.id for each in players if (scene := scene_of(game, each)) and not scene.fight)
    for scene_id, count in shared.most_common(1):
        if count * 2 > len(players):
            return game.tx.need(SCENE, scene_id)
    return scene_keeping.create(game, leader, f"With {leader.name}"[:NAME_LENGTH])
