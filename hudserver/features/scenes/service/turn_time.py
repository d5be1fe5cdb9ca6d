"""How long a fighter has to write a turn before others can skip it."""

from hudserver.errors import Refusal
from hudserver.features.scenes.rules.fights import LONGEST_TURN_SECONDS, fight_rules
from hudserver.features.scenes.service import scene_keeping, turns
from hudserver.features.scenes.service.scenes import Scene, need_scene
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import duration

MOST_MINUTES = LONGEST_TURN_SECONDS // 60

EXTENDS = Phrase("fight_more_time", "{name} takes more time, and cannot be skipped for {time}")
SETS = Phrase("scene_turn_time", "{actor} allows {time} for a turn in {scene}")


def limit_seconds(game: Game, scene: Scene) -> int:
    rules = turns.arena_of(game, scene).rules if scene.fight else game.rules
    return scene.turn_seconds or fight_rules(rules).timeout_seconds


def seconds_left(game: Game, scene: Scene) -> int:
    """Until the turn that is under way can be skipped."""
    fight = turns.arena_of(game, scene).fight
    return max(0, max(fight.waiting_since + limit_seconds(game, scene), fight.safe_until) - game.now)


def can_extend(game: Game, sheet: Sheet) -> bool:
    arena = turns.require_turn(game, sheet)
    return arena.fight.extensions < arena.mechanic.most_extensions


def extend(game: Game, sheet: Sheet) -> Event:
    """Adds a turn's length. Only the fighters hear of it."""
    if not can_extend(game, sheet):
        raise Refusal("This turn has had all the extra time that it can.")
    scene = need_scene(game, sheet)
    arena = turns.arena_of(game, scene)
    left = seconds_left(game, scene) + limit_seconds(game, scene)
    arena.fight.safe_until, scene.last_used = game.now + left, game.now
    arena.fight.extensions += 1
    text = arena.rules.say(EXTENDS, name=sheet.name, time=duration(left))
    about = [sheet, *arena.standing()]
    return game.record("fight", text, about=about, visibility="private", facts={"scene": scene.id})


def set_limit(game: Game, scene: Scene, minutes: int) -> Event:
    """The turn that is under way keeps the time that it had, or a host could cut an opponent short."""
    scene_keeping.require_host(game, scene)
    if not 1 <= minutes <= MOST_MINUTES:
        raise Refusal(f"A turn can last from 1 to {MOST_MINUTES} minutes.")
    if scene.fight:
        arena = turns.arena_of(game, scene)
        stuck = any(arena.mechanic.bars_move(arena, each, "yield") for each in arena.standing())
        if stuck and minutes * 60 > limit_seconds(game, scene):
            if game.role < Role.GM:
                raise Refusal("Longer turns would hold those who cannot yield this fight. Ask a GM.")
            scene_keeping.require_referee(game, scene)
        scene.fight.safe_until = game.now + seconds_left(game, scene)
    scene.turn_seconds, scene.last_used = minutes * 60, game.now
    actor, title = scene_keeping.keeper(game, scene), scene_keeping.title(scene)
    text = game.rules.say(SETS, actor=actor, time=duration(scene.turn_seconds), scene=title)
    about = scene_keeping.members(game, scene)
    return game.record("scene", text, about=about, facts={"scene": scene.id})
