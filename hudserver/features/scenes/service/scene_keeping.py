"""Starting, joining, setting up, leaving and ending scenes."""

from hudserver.errors import Forbidden, Refusal
from hudserver.features.scenes.rules.fights import NO_CONSENT, FightRules, turn_rules
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import (
    BY_LAST_USE,
    DUEL,
    MOST_MEMBERS,
    SCENE,
    Member,
    Scene,
    in_fight,
    need_scene,
    scene_of,
)
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import blocks, hooks, offers
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import FIGHT_REVISION, member_id
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets.roster import npcs_in_play
from hudserver.store.events import Event, Visibility
from hudserver.text import NAME_LENGTH, checked, duration, quoted

INVITATION = "scene"
_CLEARED_AT_ONCE = 2

STARTS = Phrase("scene_starts", "{name} starts {scene}")
JOINS = Phrase("scene_joins", "{name} joins {scene}")
LET_IN = Phrase("scene_lets_in", "{name} can now enter the fight, with “fight join”")
LEAVES = Phrase("scene_leaves", "{name} leaves {scene}")
REMOVED = Phrase("scene_removes", "{actor} removes {name} from {scene}")
SET_UP = Phrase("scene_set_up", "{actor} changes {scene}")
ENDS = Phrase("scene_ends", "{actor} ends {scene}")
PASSES_ON = Phrase("scene_passes_on", "{name} now hosts {scene}")
LAPSES = Phrase("scene_lapses", "Nobody has used {scene} for a long time, so it ends")


event_kind("scene", undo=None, names_things=True)


def styles(game: Game) -> dict[str, bool]:
    mechanic = game.rules.find(FightRules)
    return mechanic.styles if mechanic else {}


def title(scene: Scene) -> str:
    return f"the {quoted(scene.name)} scene"


def described(scene: Scene) -> str:
    """The title with what the members have agreed to."""
    terms = [f"{label_of(scene.style).lower()} style"] if scene.style else []
    terms += [f"{duration(scene.turn_seconds)} a turn"] if scene.turn_seconds else []
    terms += ["medical facility"] if scene.facility else []
    terms += ["by invitation only"] if scene.by_invitation else []
    return f"{title(scene)} ({', '.join(terms)})" if terms else title(scene)


def warning(game: Game) -> str:
    """The risk that comes with choosing someone's company, in a game that has one."""
    mechanic = game.rules.find(FightRules)
    return mechanic.scene_terms(game.rules) if mechanic and mechanic.has_outbreaks else ""


def start(game: Game, sheet: Sheet, name: str) -> Event:
    game.require_control(sheet)
    scene = create(game, sheet, name)
    return _record(game, scene, game.rules.say(STARTS, name=sheet.name, scene=described(scene)), [sheet])


def create(game: Game, host: Sheet, name: str) -> Scene:
    """A scene with only its host, who must have agreed to it. Lapsed scenes are cleared away meanwhile."""
    scene = Scene(new_id(), checked(name, "name", NAME_LENGTH), game.now, next(iter(styles(game)), ""))
    enter(game, scene, host)
    for member in game.tx.members(BY_LAST_USE, limit=_CLEARED_AT_ONCE):
        for old in game.tx.browse(SCENE, [member_id(member)]):
            if old.has_lapsed(game.now):
                conclude_lapsed(game, old.id)
    return game.tx.add(SCENE, scene.id, scene)


def enter(game: Game, scene: Scene, sheet: Sheet) -> None:
    """Adds a member, who must have agreed to it."""
    require_free(game, sheet)
    if len(scene.members) >= MOST_MEMBERS:
        _clear_the_dead(game, scene)
    if len(scene.members) >= MOST_MEMBERS:
        raise Refusal(f"A scene holds at most {MOST_MEMBERS} characters.")
    if sheet.character.scene:
        conclude_lapsed(game, sheet.character.scene)
    scene.members[sheet.id] = Member(
        arrival=max((each.arrival for each in scene.members.values()), default=0) + 1
    )
    scene.last_used = game.now
    sheet.character.scene, sheet.character.fight = scene.id, None


def require_free(game: Game, sheet: Sheet) -> None:
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
    if current := scene_of(game, sheet):
        raise Refusal(f"{sheet.name} is already in {title(current)}, and must leave it first.")


def can_invite(scene: Scene, sheet: Sheet, guest: Sheet) -> bool:
    """A member needs an invitation only to enter a challenge, and gets it from one of the fighters."""
    if guest.id not in scene.members:
        return True
    fight = scene.fight
    return bool(
        fight and fight.kind == DUEL and sheet.id in fight.standing() and guest.id not in fight.fighters
    )


def invite(game: Game, sheet: Sheet, guest: Sheet) -> Offer:
    game.require_control(sheet)
    scene = need_scene(game, sheet)
    if not can_invite(scene, sheet, guest):
        raise Refusal(f"{guest.name} is already in this scene.")
    mechanic = game.rules.find(FightRules)
    terms = mechanic.scene_terms(game.rules) if mechanic else NO_CONSENT
    text = f"{sheet.name} invites {guest.name} to {described(scene)}. {terms}"
    if guest.id in scene.members:
        text = (
            f"{sheet.name} invites {guest.name} into the fight. Accept, and then choose a side to enter it."
        )
    return offers.propose(game, INVITATION, text, sheet, guest, {"scene": scene.id})


def accept_invitation(game: Game, offer: Offer) -> Event:
    inviter, guest = offers.parties(game, offer)
    scene = scene_of(game, inviter)
    if scene is None or scene.id != offer.terms["scene"]:
        raise Refusal(f"{inviter.name} is no longer in that scene.")
    if guest.id in scene.members and can_invite(scene, inviter, guest):
        event = _record(game, scene, game.rules.say(LET_IN, name=guest.name), [guest, inviter])
    else:
        event = _join(game, scene, guest)
    scene.members[guest.id].invited_by = inviter.id
    return event


def join(game: Game, sheet: Sheet, other: Sheet) -> Event:
    """Joins the scene of someone in chat range. A GM can join any."""
    scene = scene_of(game, other)
    if scene is None:
        raise Refusal(f"{other.name} is not in a scene.")
    if scene.by_invitation or game.player_of(other) not in game.near:
        if game.role < Role.GM and sheet.id not in scene.members:
            why = (
                "That scene is by invitation only"
                if scene.by_invitation
                else f"{other.name} is not in chat range"
            )
            raise Refusal(f"{why}. Ask for an invitation.")
        game.used_staff_powers = True
    for each in (other, game.sheet(scene.host)):
        if blocks.shuts_out(game, each.avatar):
            raise Refusal(f"{each.name} is not taking offers from you, so you cannot join that scene.")
    return _join(game, scene, sheet)


def bring_in(game: Game, scene: Scene, npc: Sheet) -> Event:
    """An NPC needs no invitation."""
    game.require(Role.GM)
    return _join(game, scene, npc)


def leave(game: Game, sheet: Sheet, seen: Visibility = "public") -> list[Event]:
    game.require_control(sheet)
    scene = need_scene(game, sheet)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} is in a fight, and must get out of it first. “turn” shows how.")
    return _part(game, scene, sheet, game.rules.say(LEAVES, name=sheet.name, scene=title(scene)), seen)


def move(game: Game, scene: Scene, sheet: Sheet) -> list[Event]:
    """Brings in one who has agreed to it, out of any other scene. Nothing of this is said aloud."""
    if sheet.id in scene.members:
        return []
    events = leave(game, sheet, "private") if scene_of(game, sheet) else []
    enter(game, scene, sheet)
    return events


def remove(game: Game, scene: Scene, sheet: Sheet) -> list[Event]:
    require_host(game, scene)
    if sheet.id not in scene.members:
        raise Refusal(f"{sheet.name} is not in this scene.")
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} is in a fight. An absent fighter can be skipped instead.")
    text = game.rules.say(REMOVED, actor=keeper(game, scene), name=sheet.name, scene=title(scene))
    return _part(game, scene, sheet, text)


def set_up(
    game: Game,
    scene: Scene,
    *,
    name: str | None = None,
    style: str | None = None,
    facility: bool | None = None,
    locked: bool | None = None,
) -> Event:
    """Changes what is given, and tells every member."""
    require_host(game, scene)
    if style is not None:
        if scene.fight:
            raise Refusal("The style cannot change while a fight is running.")
        scene.style = style
    scene.name = scene.name if name is None else checked(name, "name", NAME_LENGTH)
    scene.facility = scene.facility if facility is None else facility
    scene.locked = scene.locked if locked is None else locked
    scene.last_used = game.now
    text = game.rules.say(SET_UP, actor=keeper(game, scene), scene=described(scene))
    return _record(game, scene, text, members(game, scene))


def end(game: Game, scene: Scene) -> Event:
    """A host must wait for a fight to finish. A GM can cut it short."""
    require_host(game, scene)
    if scene.fight:
        if game.role < Role.GM:
            raise Refusal("A fight is running. It must be over before the scene can end.")
        require_referee(game, scene)
    actor = game.actor_name if scene.fight else keeper(game, scene)
    return _close(game, scene, game.rules.say(ENDS, actor=actor, scene=title(scene)))


def is_host(game: Game, scene: Scene) -> bool:
    _find_a_living_host(game, scene)
    return scene.host == game.npc or game.owns(game.sheet(scene.host))


def keeper(game: Game, scene: Scene) -> str:
    """The name to show for a host's action: the hosting character, or else the GM who stepped in."""
    return game.sheet(scene.host).name if is_host(game, scene) else game.actor_name


def require_host(game: Game, scene: Scene) -> None:
    if not is_host(game, scene):
        if game.role < Role.GM:
            raise Forbidden(f"Only the host, {game.sheet(scene.host).name}, or a GM can do that.")
        game.require(Role.GM)


def require_referee(game: Game, scene: Scene) -> None:
    """A GM with no character of their own in the fight."""
    game.require(Role.GM)
    for sheet in filter(game.owns, turns.arena_of(game, scene).sheets.values()):
        game.require_impartial(sheet)


def members(game: Game, scene: Scene) -> list[Sheet]:
    return [game.sheet(each) for each in scene.members]


def _join(game: Game, scene: Scene, sheet: Sheet) -> Event:
    game.require_control(sheet)
    enter(game, scene, sheet)
    scene.members[sheet.id].warned = True
    text = game.rules.say(JOINS, name=sheet.name, scene=described(scene))
    if risk := warning(game):
        text += f". {risk.removesuffix('.')}"
    return _record(game, scene, text, [sheet, game.sheet(scene.host)])


def _part(game: Game, scene: Scene, sheet: Sheet, text: str, seen: Visibility = "public") -> list[Event]:
    events = turns.settle(game, scene)
    if len(scene.members) == 1:
        return [*events, _close(game, scene, text, seen)]
    del scene.members[sheet.id]
    sheet.character.scene = sheet.character.fight = None
    text = ". ".join([text, *_farewells([sheet])])
    return [*events, _record(game, scene, text, [sheet, game.sheet(scene.host)], seen)]


def conclude_lapsed(game: Game, scene_id: str) -> list[Event]:
    """Clears a scene away if it has lapsed."""
    scene = game.tx.get(SCENE, scene_id)
    if scene is None or not scene.has_lapsed(game.now):
        return []
    events = []
    # Nobody is told, unless a fight has to be wound up: it may hold something of theirs.
    if scene.fight and turns.arena_of(game, scene).rules.find(FightRules):
        events.append(turns.end(game, scene, [game.rules.say(LAPSES, scene=title(scene))], cancelled=True))
    game.tx.delete(FIGHT_REVISION, scene.id)
    _empty(game, scene)
    return events


def _close(game: Game, scene: Scene, text: str, seen: Visibility = "public") -> Event:
    text = ". ".join([text, *_farewells(members(game, scene))])
    if scene.fight:
        event = turns.end(game, scene, [text], cancelled=True)
    else:
        event = _record(game, scene, text, members(game, scene), seen)
    _empty(game, scene)
    return event


def _farewells(sheets: list[Sheet]) -> list[str]:
    """Ends what lasts for the scene, and says so."""
    return [note for sheet in sheets for rule in turn_rules(sheet.rules) for note in rule.leaves_scene(sheet)]


@hooks.before_commit
def _pass_scenes_on(game: Game) -> list[Event]:
    edits = (edit for event in game.tx.events for edit in event.edits)
    fallen = [game.sheet(each.character) for each in edits if (each.key, each.after) == ("status", "dead")]
    events = []
    for scene in filter(None, (scene_of(game, sheet) for sheet in fallen)):
        if _find_a_living_host(game, scene):
            host = game.sheet(scene.host)
            events.append(
                _record(game, scene, game.rules.say(PASSES_ON, name=host.name, scene=title(scene)), [host])
            )
    return events


def _find_a_living_host(game: Game, scene: Scene) -> bool:
    """Whether the host had to change. The dead stay as members, so that they can be looted or revived."""
    was = scene.host
    living = next((each for each in scene.members if game.sheet(each).character.status == "active"), was)
    while scene.host != living:
        scene.pass_on()
    return living != was


def _clear_the_dead(game: Game, scene: Scene) -> None:
    """Their players may have gone on to other characters, and they must not keep the living out."""
    for sheet in members(game, scene):
        if sheet.character.status != "active":
            del scene.members[sheet.id]
            sheet.character.scene = sheet.character.fight = None


def _empty(game: Game, scene: Scene) -> None:
    for sheet in members(game, scene):
        sheet.character.scene = sheet.character.fight = None
    game.tx.delete(SCENE, scene.id)


def _record(game: Game, scene: Scene, text: str, about: list[Sheet], seen: Visibility = "public") -> Event:
    return game.record("scene", text, about=about, visibility=seen, facts={"scene": scene.id})


def _conclude_own(game: Game, sheet: Sheet) -> list[Event]:
    """Clears the character's scene away if it has lapsed, which returns any stakes and ends its use of old rules."""
    return conclude_lapsed(game, sheet.character.scene) if sheet.character.scene else []


# Before anything that clears up after the fight.
hooks.on_sync(_conclude_own, order=10)


def hosting(game: Game) -> list[Sheet]:
    """The NPCs that host a scene, through which a player can join it."""
    return [each for each in npcs_in_play(game) if (scene := scene_of(game, each)) and scene.host == each.id]
