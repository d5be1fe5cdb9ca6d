"""Scenes: who is playing together, and what they have agreed."""

from collections.abc import Callable
from typing import NoReturn

from hudserver.commands.call import Call, announce
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.scenes.rules.fights import FightRules
from hudserver.features.scenes.service import scene_keeping, scenes
from hudserver.features.scenes.service.fights import can_start
from hudserver.features.scenes.service.scenes import Scene, need_scene, scene_of
from hudserver.rules.names import label_of, listed
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks, offers
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster
from hudserver.text import NAME_LENGTH, counted

_MOST_LISTED = 50
_YES_OR_NO = {"yes": "Yes", "no": "No"}


def my_scene(game: Game) -> Scene | None:
    sheet = game.playing()
    return scene_of(game, sheet) if sheet else None


def read_scene(
    call: Call, suits: Callable[[Scene], object] = bool, lacking: str = "No scene is open."
) -> Scene:
    """The scene of the character named next, or else one's own. A GM who is in none that `suits` is asked."""
    game = call.game
    if call.words:
        return need_scene(game, call.who("Whose scene?"))
    own = my_scene(game)
    if (own and suits(own)) or game.role < Role.GM or (own and game.npc):
        return need_scene(game, game.own_sheet())
    found, _ = scenes.list_scenes(game, limit=_MOST_LISTED, suits=suits)
    if not found:
        raise Refusal(lacking)
    return _ask_which(call, found)


def read_fight(call: Call) -> Scene:
    """`read_scene`, for a command that needs a fight."""
    return read_scene(call, lambda scene: scene.fight, "No fight is running.")


def read_refereed(call: Call) -> Scene:
    """`read_fight`, for the GM's menu: a GM who stands at one fight may mean another."""
    if not call.words:
        found, _ = scenes.list_scenes(call.game, limit=_MOST_LISTED, suits=lambda scene: scene.fight)
        if len(found) > 1:
            _ask_which(call, found)
    return read_fight(call)


def _ask_which(call: Call, found: list[Scene]) -> NoReturn:
    prompt = "Which fight?" if all(each.fight for each in found) else "Which scene?"
    call.ask(prompt, [call.option(each.name, f"={each.host}", _size(each)) for each in found])


def _free(game: Game) -> bool:
    return game.playing_id is not None and my_scene(game) is None


def _in_scene(game: Game) -> bool:
    return my_scene(game) is not None


def _in_charge(game: Game) -> bool:
    scene = my_scene(game)
    return scene is not None and (scene_keeping.is_host(game, scene) or game.role >= Role.GM)


@command(
    "scene [WHO]",
    "Shows who is in your scene and what it has agreed. A GM can look at anyone's.",
    menu="Scene/Who is in",
    when=_in_scene,
    order=25,
)
def show(call: Call) -> None:
    game = call.game
    scene = read_scene(call)
    call.done()
    if scene is not my_scene(game):
        game.require(Role.GM)
    names = []
    for sheet in scene_keeping.members(game, scene):
        marks = ["host"] if sheet.id == scene.host else []
        if scene.fight and (fighter := scene.fight.fighters.get(sheet.id)):
            marks.append(fighter.out or "fighting")
        elif (side := scene.members[sheet.id].side) is not None:
            marks.append(f"ready to fight for {side}" if side else "ready to fight")
        names.append(f"{sheet.name} ({', '.join(marks)})" if marks else sheet.name)
    call.reply.tell(f"In {scene_keeping.described(scene)}: {listed(names)}.")


@command(
    "scene start [NAME]",
    "Starts a scene, with you as its host.",
    aliases=["scene new"],
    menu="Scene/Start",
    when=_free,
    order=25,
)
def start(call: Call) -> None:
    sheet = call.game.own_sheet()
    scene_keeping.require_free(call.game, sheet)
    usual = f"With {sheet.name}"[:NAME_LENGTH]
    name = call.text("What is the scene called?", [usual]) if call.words or call.step.clicked else usual
    call.reply.announce(scene_keeping.start(call.game, sheet, name))


@command(
    "scene join WHO", "Joins the scene of someone in chat range.", menu="Scene/Join", when=_free, order=25
)
def join(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    near = [] if call.words else [each for each in _hosts_near(game) if scene_of(game, each)]
    if not call.words and not near and game.role < Role.GM:
        raise Refusal("Nobody in chat range is in a scene.")
    other = call.who("Join whose scene?", near)
    call.done()
    mechanic, scene = game.rules.find(FightRules), scene_of(game, other)
    # The warning that comes with joining would be too late: the attack starts at once.
    if mechanic and mechanic.has_outbreaks and scene and (call.step.typed or call.step.clicked):
        for wild in filter(mechanic.runs_amok, scene_keeping.members(game, scene)):
            call.confirm(f"{wild.name} is out of control, and will attack you. Join anyway?")
    call.reply.announce(scene_keeping.join(game, sheet, other))


@command(
    "scene invite WHO",
    "Invites someone to your scene, or everyone in chat range (scene invite near).",
    menu="Scene/Invite",
    when=_in_scene,
    order=25,
)
def invite(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    scene = need_scene(game, sheet)
    guests = [each for each in roster.nearby(game) if scene_keeping.can_invite(scene, sheet, each)]
    anyone_near, guests = bool(guests), offers.askable(game, scene_keeping.INVITATION, guests)
    if not call.flag("near"):
        guests = [call.who("Invite whom?", guests, [call.option("Everyone near", "near")] if guests else [])]
    call.done()
    if not guests:
        raise Refusal(
            "Nobody in chat range can be invited just now."
            if anyone_near
            else "Nobody else with a character is in chat range."
        )
    for guest in guests:
        scene_keeping.invite(game, sheet, guest)
    call.reply.tell(
        f"Invited: {listed(guest.name for guest in guests)}. {scene_keeping.warning(game)}".rstrip()
    )


@on_accept(scene_keeping.INVITATION)
def accept_invitation(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.announce(scene_keeping.accept_invitation(call.game, offer))


@command("scene leave", "Leaves your scene.", menu="Scene/Leave", when=_in_scene, order=29)
def leave(call: Call) -> None:
    call.done()
    announce(call, scene_keeping.leave(call.game, call.game.own_sheet()))


@command("scene setup", menu="Scene/Set up", when=_in_charge, order=28)
def set_up(call: Call) -> None:
    scene = need_scene(call.game, call.game.own_sheet())
    labels = {"name": "Name", "style": "Style", "facility": "Facility", "lock": "Lock", "remove": "Remove"}
    if not scene_keeping.styles(call.game):
        del labels["style"]
    if call.game.rules.find(FightRules):
        labels["time"] = "Turn time"
    options = [Option(label, f"scene {word}") for word, label in (labels | {"end": "End scene"}).items()]
    call.ask(f"Change what in {scene_keeping.described(scene)}?", options)


@command("scene name NAME", "Renames the scene that you host.")
def rename(call: Call) -> None:
    scene = _hosted(call)
    call.reply.announce(scene_keeping.set_up(call.game, scene, name=call.text("What is the scene called?")))


@command(
    "scene style STYLE",
    "Sets how the scene that you host settles conflict.",
    needs=lambda rules: bool((mechanic := rules.find(FightRules)) and mechanic.styles),
)
def style(call: Call) -> None:
    scene = _hosted(call)
    known = {key: label_of(key) for key in scene_keeping.styles(call.game)}
    chosen = call.choose("Which style has everyone agreed on?", known, "style")
    call.done()
    call.reply.announce(scene_keeping.set_up(call.game, scene, style=chosen))


@command("scene facility YES|NO", "Says whether the scene that you host has a medical facility.")
def facility(call: Call) -> None:
    scene = _hosted(call)
    wanted = read_yes(call, "Does this scene have a medical facility?")
    call.reply.announce(scene_keeping.set_up(call.game, scene, facility=wanted))


@command("scene lock YES|NO", "Says whether the scene that you host is by invitation only.")
def lock(call: Call) -> None:
    scene = _hosted(call)
    wanted = read_yes(call, "Is this scene by invitation only?")
    call.reply.announce(scene_keeping.set_up(call.game, scene, locked=wanted))


@command("scene remove WHO", "Takes someone out of the scene that you host.", confirm=True)
def remove(call: Call) -> None:
    game = call.game
    others = [] if call.words else scene_keeping.members(game, _hosted(call))
    # The dead stay in a scene until they are removed, so their names must work here.
    own = game.playing()
    company = hooks.company_of(game, own) if own else []
    sheet = call.who(
        "Remove whom?",
        [each for each in others if not game.owns(each)],
        preferring=lambda each: each.id in company,
    )
    call.done()
    announce(call, scene_keeping.remove(game, need_scene(game, sheet), sheet))


@command(
    "scene end [WHO]",
    "Ends the scene that you host. A GM can end the scene that WHO is in, even during a fight.",
    confirm=True,
)
def end(call: Call) -> None:
    scene = read_scene(call)
    call.done()
    call.unchanged(scene.id, "That scene has already ended.")
    call.reply.announce(scene_keeping.end(call.game, scene))
    if call.step.clicked:
        call.confirm(f"End {scene_keeping.title(scene)} for everyone in it?")


@command("scenes", "Lists the open scenes.", role=Role.GM, menu="GM/Table/Scenes", order=75)
def list_scenes(call: Call) -> None:
    game = call.game
    if call.words:
        scene = read_scene(call)
        actions = {"Who is in": "scene", "End scene": "scene end"}
        actions |= {"Join": "scene join"} if _free(game) else {}
        actions |= {"Start now": "encounter start"} if can_start(game, scene) else {}
        actions |= {"Turn time": "scene time"} if game.rules.find(FightRules) else {}
        actions |= {"Skip turn": "skipping", "Stop fight": "fight stop"} if scene.fight else {}
        options = [Option(label, f"{name} ={scene.host}") for label, name in actions.items()]
        call.ask(f"{scene.name}: {_size(scene)}", options)
    found, more = scenes.list_scenes(game, limit=_MOST_LISTED)
    if not found:
        raise Refusal("No scene is open.")
    heading = f"The first {_MOST_LISTED} scenes. “scenes WHO” finds any other." if more else "Open scenes"
    call.ask(heading, [call.option(each.name, f"={each.host}", _size(each)) for each in found])


def _hosts_near(game: Game) -> list[Sheet]:
    """The players in chat range, then the NPCs of GMs who are."""
    present = {*game.near, game.me.key}
    return roster.nearby(game) + [
        each for each in scene_keeping.hosting(game) if game.player_of(each) in present
    ]


def _hosted(call: Call) -> Scene:
    scene = need_scene(call.game, call.game.own_sheet())
    scene_keeping.require_host(call.game, scene)
    return scene


def read_yes(call: Call, question: str) -> bool:
    answer = call.flag("on", "off") or call.choose(question, _YES_OR_NO, "answer")
    call.done()
    return answer in ("yes", "on")


def _size(scene: Scene) -> str:
    fight = f", fight in round {scene.fight.round}" if scene.fight else ""
    return counted(len(scene.members), "character") + fight
