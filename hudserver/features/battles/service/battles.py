"""Agreeing to a battle or a spar, with its allies and its wager, and clearing up after one that lapsed."""

import msgspec

from hudserver.errors import Refusal
from hudserver.features.battles.rules import stakes
from hudserver.features.battles.rules.mechanic import BATTLE, SPAR, Battles, fight_of
from hudserver.features.battles.rules.transformation import Transformation, in_frenzy
from hudserver.features.gear.rules import goods
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.service import starting_goods
from hudserver.features.qualities.rules import Qualities
from hudserver.features.scenes.service import fights, scene_keeping, turns
from hudserver.features.scenes.service.scenes import SCENE, Scene, need_scene, scene_of, side_name
from hudserver.features.trades.service import require_same_rules
from hudserver.rules.actions import Action
from hudserver.rules.names import fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import blocks, hooks, offers
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.permissions import require_apart
from hudserver.store.events import Event
from hudserver.text import aside, checked, duration

CHALLENGE = "challenge"

ALLIES = Phrase("battle_ally", "{name} will fight beside {leader} in this scene's next battle or spar")
FLEEING_BARRED = Phrase("battle_fleeing_barred", "{actor} rules that nobody can flee from this fight")
FLEEING_ALLOWED = Phrase("battle_fleeing_allowed", "{actor} rules that this fight can be fled")
GONE = Phrase("battle_gone", "{name}'s fight is no longer running")


class BattleTerms(msgspec.Struct):
    """`mine` is the challenger's stake. The last four are filled in when the offer is made."""

    kind: str
    reason: str = ""
    no_fleeing: bool = False
    mine: Goods = msgspec.field(default_factory=Goods)
    theirs: Goods = msgspec.field(default_factory=Goods)
    revision: int = 0
    scene: str | None = None
    teams: list[list[str]] = []
    turn_seconds: int = 0


def check(
    game: Game, sheet: Sheet, rival: Sheet, terms: BattleTerms
) -> tuple[Scene | None, list[list[Sheet]]]:
    """Where they would fight, and the two teams. The rival's balances are not looked at."""
    scene = fights.meeting_place(game, sheet, rival)
    teams = [[one, *_allies(game, scene, one, other)] for one, other in ((sheet, rival), (rival, sheet))]
    everyone = [*teams[0], *teams[1]]
    require_apart(game, everyone)
    for each in everyone:
        if in_frenzy(each):
            each.require_able(Action.CHALLENGE)
        if terms.kind == SPAR:
            _require_fit_to_spar(game, each, teams[each in teams[0]])
        elif each is not rival:
            each.require_able(Action.START_BATTLE)
    for owner, stake in ((sheet, terms.mine), (rival, terms.theirs)):
        goods.require_movable(owner, stake)
    if not goods.affords(sheet, terms.mine):
        raise Refusal(f"{sheet.name} cannot cover a stake of {sheet.rules.amounts(terms.mine.balances)}.")
    return scene, teams


def challenge(game: Game, sheet: Sheet, rival: Sheet, terms: BattleTerms) -> Offer:
    game.require_control(sheet)
    terms.reason = checked(terms.reason, "reason", required=terms.kind == BATTLE)
    scene, teams = check(game, sheet, rival, terms)
    starting_goods.require_spare(game, sheet, terms.mine)
    terms.revision, terms.scene = game.community.revision.number, scene.id if scene else None
    terms.teams = [[each.id for each in team] for team in teams]
    names = [
        f"{leader.name} (with {listed(each.name for each in allies)})" if allies else leader.name
        for leader, *allies in teams
    ]
    said = [f"{names[0]} challenges {names[1]} to a {terms.kind}{aside(terms.reason)}."]
    if terms.mine or terms.theirs:
        mine, theirs = terms.mine.text(game.rules), terms.theirs.text(game.rules)
        said.append(f"{sheet.name} stakes {mine}, and {rival.name} stakes {theirs}.")
    said += ["Nobody can flee."] if terms.no_fleeing else []
    if scene and scene.turn_seconds:
        terms.turn_seconds = scene.turn_seconds
        said.append(f"A turn can last {duration(scene.turn_seconds)}.")
    said.append(how_it_ends(game.rules, terms.kind))
    return offers.propose(game, CHALLENGE, " ".join(said), sheet, rival, msgspec.to_builtins(terms))


def how_it_ends(rules: Ruleset, kind: str) -> str:
    """What is at risk, for one who is asked to agree."""
    rule = rules.need(Battles)
    if kind == SPAR:
        out = f"A fighter is out at {rule.spar.ends_at_percent}% of their {rules.label(rule.health)}."
        if forms := rules.find(Transformation):
            out += (
                f" If anyone goes {forms.frenzy.label}, the spar becomes a battle. The others can still yield,"
                " and cannot be knocked out unless they attack."
            )
        return out
    return rule.risks(rules)


def accept(game: Game, offer: Offer) -> list[Event]:
    sheet, rival = offers.parties(game, offer)
    game.require_control(rival)
    terms = msgspec.convert(offer.terms, BattleTerms)
    require_same_rules(game, terms.revision)
    scene, teams = check(game, sheet, rival, terms)
    if (scene.id if scene else None, [[e.id for e in team] for team in teams]) != (terms.scene, terms.teams):
        raise Refusal("The scene or the allies have changed since the challenge. It must be made again.")
    if scene and scene.turn_seconds != terms.turn_seconds:
        raise Refusal("The length of a turn has changed since the challenge. It must be made again.")
    if not goods.affords(rival, terms.theirs):
        raise Refusal(f"{rival.name} cannot cover a stake of {rival.rules.amounts(terms.theirs.balances)}.")
    starting_goods.require_spare(game, sheet, terms.mine)
    starting_goods.require_spare(game, rival, terms.theirs)
    scene = fights.bring_together(game, sheet, rival)
    state = {
        "scene": scene.id,
        "reason": terms.reason,
        "no_fleeing": terms.no_fleeing,
        "stakes": msgspec.to_builtins({sheet.id: terms.mine, rival.id: terms.theirs}),
    }
    sides = {each.id: side_name(game, scene, team[0]) for team in teams for each in team}
    return turns.begin(game, scene, sides, terms.kind, state)


def ally(game: Game, sheet: Sheet, leader: Sheet) -> Event:
    """Agrees to the next fight that `leader` agrees to. The challenge then names everyone."""
    game.require_control(sheet)
    scene = need_scene(game, sheet)
    if leader.id == sheet.id or leader.id not in scene.members:
        raise Refusal("Choose someone else who is in your scene.")
    if scene.fight:
        raise Refusal("A fight is running. Sides are taken before one starts.")
    if blocks.shuts_out(game, leader.avatar):
        raise Refusal(f"{leader.name} is not taking offers from you.")
    sheet.require_able(Action.FIGHT)
    scene.members[sheet.id].side, scene.last_used = side_name(game, scene, leader), game.now
    text = sheet.rules.say(ALLIES, name=sheet.name, leader=leader.name)
    return game.record("fight", text, about=[sheet, leader], facts={"scene": scene.id})


def rule_on_fleeing(game: Game, scene: Scene, *, allowed: bool) -> Event:
    scene_keeping.require_referee(game, scene)
    arena = turns.arena_of(game, scene)
    arena.fight.state |= {"no_fleeing": not allowed, "refereed": True}
    text = arena.rules.say(FLEEING_ALLOWED if allowed else FLEEING_BARRED, actor=game.actor_name)
    return game.record("fight", text, about=arena.standing(), facts={"scene": scene.id})


@hooks.on_sync
def clear_up(game: Game, sheet: Sheet) -> list[Event]:
    """Frees a character, and its stakes, from fights that have lapsed or are gone. It may have left them."""
    rule, conditions = sheet.rules.find(Battles), sheet.character.conditions
    events: list[Event] = []
    said: list[str] = []
    places = {name: str(conditions[name].details["scene"]) for name in stakes.held(sheet, stakes.STAKE)}
    for scene_id in places.values():
        events += scene_keeping.conclude_lapsed(game, scene_id)
    for name, scene_id in places.items():
        fight_id = name.removeprefix(stakes.STAKE)
        if not _is_running(game.tx.get(SCENE, scene_id), fight_id):
            said += stakes.hand_over(sheet, fight_id, sheet)
    marked = fight_of(sheet)
    if rule and marked is not None and not _is_running(scene_of(game, sheet), marked):
        said = [sheet.rules.say(GONE, name=sheet.name), *rule.release(sheet, marked), *said]
    if said:
        events.append(game.record("fight", ". ".join(said), about=[sheet], visibility="private"))
    return events


def _is_running(scene: Scene | None, fight_id: str) -> bool:
    return scene is not None and scene.fight is not None and scene.fight.id == fight_id


def _allies(game: Game, scene: Scene | None, leader: Sheet, rival: Sheet) -> list[Sheet]:
    """Those who chose this leader and, for an NPC, the other NPCs that a GM readied on its side.

    An ally is not asked again, so one who has blocked either leader is left out.
    """
    if scene is None or leader.id not in scene.members:
        return []
    sides = {each: fold(member.side or "") for each, member in scene.members.items()}
    led, shared = fold(side_name(game, scene, leader)), None if leader.avatar else sides[leader.id]
    if rival.id in sides and shared in (sides[rival.id], fold(side_name(game, scene, rival))):
        shared = None
    others = [game.sheet(each) for each, side in sides.items() if side and each not in (leader.id, rival.id)]
    ready = [each for each in others if sides[each.id] in ((led,) if each.avatar else (led, shared))]
    return [
        each
        for each in ready
        if not (each.barred(Action.FIGHT) or any(blocks.has_blocked(game, each, e) for e in (leader, rival)))
    ]


def _require_fit_to_spar(game: Game, sheet: Sheet, opponents: list[Sheet]) -> None:
    rule, qualities = game.rules.need(Battles), game.rules.find(Qualities)
    if rule.spars_today(sheet, game.now) >= rule.spar.per_day:
        wait = duration(game.moment.calendar.next_day(game.now) - game.now)
        raise Refusal(f"{sheet.name} has sparred enough for today, and can again in {wait}.")
    if rule.too_hurt_to_spar(sheet):
        raise Refusal(f"{sheet.name} is too badly hurt to spar.")
    for other in opponents:
        if qualities and (reason := qualities.forbids_spar(sheet, other)):
            raise Refusal(reason)
