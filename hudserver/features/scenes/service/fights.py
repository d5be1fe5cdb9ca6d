"""Getting into a fight by consent, and the ways out that every game has."""

from hudserver.errors import Refusal
from hudserver.features.scenes.rules.fights import (
    ABSENT,
    DEFEATED,
    YIELDED,
    Arena,
    Fighter,
    FightRules,
    fight_rules,
)
from hudserver.features.scenes.service import scene_keeping, turn_time, turns
from hudserver.features.scenes.service.company import has_accepted
from hudserver.features.scenes.service.fair_play import require_neutral
from hudserver.features.scenes.service.scenes import (
    DUEL,
    MOST_MEMBERS,
    NPC_SIDE,
    PLAYER_SIDE,
    Scene,
    actor_in,
    in_fight,
    need_scene,
    scene_of,
)
from hudserver.rules.actions import Action
from hudserver.rules.names import fold, label_of, listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import blocks, hooks, offers
from hudserver.services.actor import Role
from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.permissions import require_apart
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, duration, quoted

CHALLENGE = "fight"

READY = Phrase("fight_ready", "{name}{side} is ready to fight")
NOT_READY = Phrase("fight_not_ready", "{name} is no longer ready to fight")
ENTERS = Phrase("fight_enters", "{name}{side} joins the fight, and acts from the next round")
PASSES = Phrase("fight_passes", "{name} passes")
YIELDS = Phrase("fight_yields", "{name} yields")
SKIPS = Phrase("fight_skips", "{actor} skips {name}'s turn")
DROPS_OUT = Phrase("fight_drops_out", "{name} has missed {count} turns in a row and is out of the fight")
TRUCE = Phrase("fight_truce", "{name} offers a truce, if {others} will agree")
TRUCE_AGREED = Phrase("fight_truce_agreed", "{name} agrees to the truce")
STOPS = Phrase("fight_stops", "{actor} stops the fight")


def challenge(game: Game, sheet: Sheet, rival: Sheet) -> Offer:
    game.require_control(sheet)
    scene = meeting_place(game, sheet, rival)
    place = f" in {scene_keeping.described(scene)}" if scene else ""
    text = f"{sheet.name} challenges {rival.name} to a fight{place}. Damage will be real."
    text += " Either of you can invite friends into it, and you can yield at any time."
    return offers.propose(game, CHALLENGE, text, sheet, rival, {"scene": scene.id if scene else None})


def accept_challenge(game: Game, offer: Offer) -> list[Event]:
    sheet, rival = offers.parties(game, offer)
    game.require_control(rival)
    scene = meeting_place(game, sheet, rival)
    if (scene.id if scene else None) != offer.terms["scene"]:
        raise Refusal("One of you has changed scene since the challenge. It must be made again.")
    scene = bring_together(game, sheet, rival)
    # Namesakes must not end up on one side.
    other_side = rival.name if fold(rival.name) != fold(sheet.name) else f"{rival.name} 2"
    return turns.begin(game, scene, {sheet.id: sheet.name, rival.id: other_side}, DUEL)


def bring_together(game: Game, sheet: Sheet, rival: Sheet) -> Scene:
    """The scene for two who have agreed to fight: the one that either is in, or else a new one."""
    scene = meeting_place(game, sheet, rival)
    scene = scene or scene_keeping.create(game, sheet, f"{sheet.name} and {rival.name}"[:NAME_LENGTH])
    for each in (sheet, rival):
        if each.id not in scene.members:
            scene_keeping.enter(game, scene, each)
    return scene


def sides_of(scene: Scene) -> list[str]:
    if scene.fight:
        return scene.fight.sides()
    return list(dict.fromkeys(each.side for each in scene.members.values() if each.side is not None))


def take_side(game: Game, sheet: Sheet, side: str) -> list[Event]:
    """Agrees to the scene's next fight, or joins the one that is running."""
    game.require_control(sheet)
    scene = need_scene(game, sheet)
    require_dice(game, scene)
    sheet.require_able(Action.FIGHT)
    has_sides = fight_rules(sheet.rules).has_sides
    side = checked(side, "side", NAME_LENGTH) if has_sides else ""
    side = next((each for each in sides_of(scene) if fold(each) == fold(side)), side)
    shown = f" (side {quoted(side)})" if has_sides else ""
    if scene.fight is None:
        ready = [game.sheet(key) for key, each in scene.members.items() if each.side is not None]
        _require_unblocked(game, ready)
        scene.members[sheet.id].side, scene.last_used = side, game.now
        return [_record(game, scene, sheet, sheet.rules.say(READY, name=sheet.name, side=shown))]
    arena = turns.arena_of(game, scene)
    _require_allowed(arena, sheet, "join")
    earlier = arena.fight.fighters.get(sheet.id)
    if earlier and not earlier.out:
        raise Refusal(f"{sheet.name} is already in this fight.")
    # Otherwise one could step out after each turn, and back in just before the next.
    if earlier and earlier.out != DEFEATED:
        raise Refusal(f"{sheet.name} has left this fight and cannot come back into it.")
    if not earlier and len(arena.fight.fighters) >= MOST_MEMBERS:
        raise Refusal(f"A fight holds at most {MOST_MEMBERS} fighters.")
    require_apart(game, [sheet, *arena.sheets.values()])
    if not earlier:
        _require_welcome(game, scene, arena, sheet)
    arena.fight.fighters[sheet.id] = Fighter(side)
    arena.fight.queue = [[each for each in turn if each != sheet.id] for turn in arena.fight.queue]
    return turns.move_on(game, scene, [sheet.rules.say(ENTERS, name=sheet.name, side=shown)])


def start(game: Game, scene: Scene, sheet: Sheet | None) -> list[Event]:
    """Begins with those who are ready and able. One of them can do this, and so can the host or a GM."""
    if scene.fight:
        raise Refusal("A fight is already running in this scene.")
    if sheet is None or sheet.id not in scene.members or scene.members[sheet.id].side is None:
        scene_keeping.require_host(game, scene)
    else:
        game.require_control(sheet)
    require_dice(game, scene)
    sides = {
        each: member.side
        for each, member in scene.members.items()
        if member.side is not None and not game.sheet(each).barred(Action.FIGHT)
    }
    if len(set(sides.values())) < (2 if fight_rules(game.rules).has_sides else 1):
        raise Refusal("Too few are ready: a fight needs opponents. Each fighter agrees with “fight join”.")
    require_apart(game, [game.sheet(each) for each in sides])
    return turns.begin(game, scene, sides)


def pass_turn(game: Game, sheet: Sheet) -> list[Event]:
    """Gives up every action that is left in this turn."""
    arena = turns.require_turn(game, sheet)
    _require_allowed(arena, sheet, "pass")
    arena.fight.up[sheet.id] = 0
    arena.fight.fighters[sheet.id].turn_up()
    return turns.move_on(game, need_scene(game, sheet), [arena.rules.say(PASSES, name=sheet.name)])


def give_up(game: Game, sheet: Sheet) -> list[Event]:
    """Yields, in or out of turn. Before a fight, takes back the agreement to it."""
    game.require_control(sheet)
    scene = scene_of(game, sheet)
    if scene and scene.members[sheet.id].side is not None:
        scene.members[sheet.id].side = None
        return [_record(game, scene, sheet, sheet.rules.say(NOT_READY, name=sheet.name))]
    scene, arena = turns.require_fighting(game, sheet)
    _require_allowed(arena, sheet, "yield")
    arena.fight.fighters[sheet.id].out = YIELDED
    return turns.move_on(game, scene, [arena.rules.say(YIELDS, name=sheet.name)])


def offer_truce(game: Game, sheet: Sheet) -> list[Event]:
    """The fight ends once everyone standing has offered one. Taking an action withdraws the offer."""
    scene, arena = turns.require_fighting(game, sheet)
    _require_allowed(arena, sheet, "truce")
    fighters = arena.fight.fighters
    waiting = any(not fighters[each.id].wants_truce for each in arena.standing())
    if fighters[sheet.id].wants_truce and waiting:
        raise Refusal(f"{sheet.name} has already offered a truce, and the offer stands.")
    fighters[sheet.id].wants_truce = True
    if others := [each.name for each in arena.standing() if not fighters[each.id].wants_truce]:
        return turns.move_on(game, scene, [arena.rules.say(TRUCE, name=sheet.name, others=listed(others))])
    return [turns.end(game, scene, [arena.rules.say(TRUCE_AGREED, name=sheet.name)], cancelled=True)]


def stop(game: Game, scene: Scene) -> Event:
    """For a GM. Where there are no sides, and so nothing to win, the host can too."""
    arena = turns.arena_of(game, scene)
    if arena.mechanic.has_sides:
        scene_keeping.require_referee(game, scene)
    else:
        scene_keeping.require_host(game, scene)
    actor = game.actor_name if arena.mechanic.has_sides else scene_keeping.keeper(game, scene)
    return turns.end(game, scene, [arena.rules.say(STOPS, actor=actor)], cancelled=True)


def skip(game: Game, scene: Scene, only: Sheet | None = None) -> list[Event]:
    """Skips whoever is up: at once for a GM who is not in the fight, and after a wait for any member."""
    arena = turns.arena_of(game, scene)
    fight, mechanic = arena.fight, arena.mechanic
    if only and only.id not in fight.up:
        raise Refusal(f"It is not {only.name}'s turn. {turns.waiting_for(arena)}")
    absent = [only] if only else [arena.sheets[each] for each in fight.up]
    if not (absent := [each for each in absent if not game.owns(each)]):
        raise Refusal("It is your own turn. “pass” gives it up.")
    interested = any(map(game.owns, arena.sheets.values())) and not game.settings.staff_favour_self
    refereeing = game.role >= Role.GM and not interested
    if refereeing or not any(each in scene.members for each in game.me.characters):
        game.require(Role.GM)
    wait_seconds = turn_time.seconds_left(game, scene)
    if wait_seconds and not refereeing and not all(map(game.is_unattended, absent)):
        names = listed(each.name for each in absent)
        raise Refusal(f"{names} can be skipped in {duration(wait_seconds)}, or now by a neutral GM.")
    actor = game.actor_name if refereeing and not game.npc else actor_in(game, scene)
    said = []
    for sheet in absent:
        fighter = fight.fighters[sheet.id]
        fight.up[sheet.id] = 0
        fighter.missed_turns += 1
        fighter.refereed_skips += refereeing
        said.append(arena.rules.say(SKIPS, actor=actor, name=sheet.name))
        if fighter.missed_turns >= mechanic.most_missed_turns:
            fighter.out, fighter.timed_out = ABSENT, fighter.refereed_skips < fighter.missed_turns
            said.append(arena.rules.say(DROPS_OUT, name=sheet.name, count=fighter.missed_turns))
    fight.walkover = mechanic.is_over(fight) and any(fight.fighters[each.id].timed_out for each in absent)
    return turns.move_on(game, scene, said)


def meeting_place(game: Game, sheet: Sheet, rival: Sheet) -> Scene | None:
    if sheet.id == rival.id or (sheet.avatar and sheet.avatar == rival.avatar):
        raise Refusal("You cannot fight your own character.")
    require_apart(game, [sheet, rival])
    for each in (sheet, rival):
        each.require_able(Action.FIGHT)
        if each.avatar and game.avatar(each.avatar).active != each.id:
            raise Refusal(f"{each.name}'s player is now playing someone else.")
    mine, theirs = scene_of(game, sheet), scene_of(game, rival)
    if mine and theirs and mine.id != theirs.id:
        raise Refusal(f"{rival.name} is in another scene. One of you must leave first.")
    if scene := mine or theirs:
        require_dice(game, scene)
        if scene.fight:
            way_in = " Its members enter with “fight join”." if fight_rules(game.rules).common_start else ""
            raise Refusal(f"A fight is already running in that scene.{way_in}")
        if scene.locked and not mine:
            raise Refusal(f"{rival.name} is in a scene that is by invitation only.")
    return scene


def require_dice(game: Game, scene: Scene) -> None:
    if not scene_keeping.styles(game).get(scene.style, True):
        style = label_of(scene.style).lower()
        raise Refusal(f"This scene's style is {style}, so it has no dice fights. Its host can change that.")


def _require_welcome(game: Game, scene: Scene, arena: Arena, sheet: Sheet) -> None:
    """Two who agreed to fight each other did not agree to fight whoever walked in on them."""
    standing = [each for each in arena.standing() if each.id in scene.members]
    _require_unblocked(game, standing)
    uninvited = game.role < Role.GM and not any(has_accepted(game, scene, each, sheet) for each in standing)
    if arena.fight.kind == DUEL and uninvited:
        raise Refusal("This fight is by invitation only. A fighter can invite you with Scene > Invite.")


def _require_unblocked(game: Game, fighters: list[Sheet]) -> None:
    for each in fighters:
        if blocks.shuts_out(game, each.avatar):
            raise Refusal(f"{each.name} is not taking offers from you, so you cannot join this fight.")


def _require_allowed(arena: Arena, sheet: Sheet, move: str) -> None:
    if reason := arena.mechanic.bars_move(arena, sheet, move):
        raise Refusal(reason)


def _record(game: Game, scene: Scene, sheet: Sheet, text: str) -> Event:
    return game.record("fight", text, about=[sheet], facts={"scene": scene.id})


@hooks.on_suspension
def _drop_from_fights(game: Game, avatar: Avatar) -> None:
    """Nobody should have to wait out the turns of one who cannot take them."""
    for sheet in map(game.sheet, avatar.characters):
        scene = scene_of(game, sheet)
        if scene is None:
            continue
        scene.members[sheet.id].side = None
        if scene.fight and in_fight(game, sheet):
            require_neutral(game, sheet)
            scene.fight.fighters[sheet.id].out = ABSENT
            turns.move_on(game, scene, [sheet.rules.say(turns.TAKEN_OUT, name=sheet.name)])


def can_start(game: Game, scene: Scene) -> bool:
    """Whether both an NPC and a player are ready."""
    if scene.fight or not scene.awaited or not game.rules.find(FightRules):
        return False
    return len({sheet.avatar is None for sheet in ready_fighters(game, scene)}) == 2


def ready_fighters(game: Game, scene: Scene) -> list[Sheet]:
    """Players first. Anyone who has taken another side agreed to some other fight."""
    agreed = [game.sheet(key) for key, e in scene.members.items() if e.side in (PLAYER_SIDE, NPC_SIDE, "")]
    return sorted(
        (each for each in agreed if not each.barred(Action.FIGHT)), key=lambda each: not each.avatar
    )
