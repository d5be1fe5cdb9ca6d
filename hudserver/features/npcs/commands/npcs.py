"""Making NPCs, placing them and acting as one."""

from collections.abc import Callable

from hudserver.commands.call import Call, Choice, RunAs, announce
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import literal, number_in
from hudserver.errors import Refusal
from hudserver.features.combat import service as combat
from hudserver.features.npcs.rules import template_label
from hudserver.features.npcs.service import npcs
from hudserver.features.scenes.commands.scenes import read_yes
from hudserver.features.scenes.commands.turn_menu import readings
from hudserver.features.scenes.rules.fights import FightRules, fight_rules
from hudserver.features.scenes.service import fights, scenes, turns
from hudserver.features.scenes.service.scenes import in_fight, need_scene, scene_of
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.services.sheets.acting import require_npc

COUNTS = (1, 2, 3, 4, 5, 6)


@command(
    "as NPC [COMMAND]",
    "Acts as an NPC: as guard roll dodge. With no command, opens its menu. Its prompts then come to you.",
    role=Role.GM,
)
def act_as(call: Call) -> None:
    sheet = call.who("Act as whom?", [] if call.words else npcs.every(call.game))
    raise RunAs(sheet.id, call.words.text)


@command("npcs", "Opens the NPC menu.", aliases=["npc"], role=Role.GM, menu="GM/NPCs", order=72)
def menu(call: Call) -> None:
    game = call.game
    call.done()
    present = npcs.every(game)
    options = [Option("New…", "npc new")]
    if game.rules.find(FightRules):
        options.append(Option("New fight…", "encounter"))
        gathering = {scene.id: scene for each in present if (scene := scene_of(game, each))}
        if any(fights.can_start(game, scene) for scene in gathering.values()):
            options.append(Option("Start now", "encounter start"))
    if present:
        options.append(Option("To a scene…", "npc join"))
        options += [Option("To a fight…", "npc fight")] if game.rules.find(FightRules) else []
        options += [Option("By itself…", "npc auto")] if combat.has_attacks(game.rules) else []
        options += [Option("Rename…", "npc name"), Option("Remove…", "npc remove")]
    options += [Option(each.character.name, f"as {roster.reference(each)}") for each in present]
    call.ask("Choose an NPC to act as it." if present else "There are no NPCs yet.", options)


@command(
    "npc new TEMPLATE [COUNT] [NAME]",
    "Makes NPCs from a template: npc new guard 3.",
    aliases=["npc spawn"],
    role=Role.GM,
)
def new(call: Call) -> None:
    key = read_template(call)
    asked = not call.words and call.step.clicked and not call.step.confirmed
    counted = asked or number_in(call.words.peek()) is not None
    count = call.number("How many?", COUNTS, "number") if counted else 1
    call.reply.announce(npcs.spawn(call.game, key, count, call.words.rest())[1])


@command("npc list", "Lists the NPCs, how they stand and who plays them.", role=Role.GM)
def list_npcs(call: Call) -> None:
    call.done()
    lines = [f"{each.name}: {_standing(call.game, each)}" for each in npcs.every(call.game)]
    for line in lines or ["There are no NPCs. “npc new” makes some."]:
        call.reply.tell(line)


@command("npc name NPC NAME", "Renames an NPC.", aliases=["npc rename"], role=Role.GM)
def rename(call: Call) -> None:
    sheet = call.who("Rename whom?", [] if call.words else npcs.every(call.game))
    require_npc(call.game, sheet)
    call.reply.announce(npcs.rename(call.game, sheet, call.text(f"What is {sheet.name} to be called?")))


@command(
    "npc remove NPC|ALL",
    "Takes an NPC, or all that you play, out of play. Its sheet and history are kept.",
    role=Role.GM,
    confirm=True,
)
def remove(call: Call) -> None:
    sheets = _read_npcs(call, "Remove whom?", lambda _: True)
    call.done()
    events = npcs.remove(call.game, sheets)
    announce(call, events)
    if call.step.clicked:
        call.confirm("Take these out of play?", ", ".join(each.name for each in sheets))


@command(
    "npc join NPC|ALL WHO|NEW",
    "Puts an NPC, or all that you play, into the scene that WHO is in, or into a new one.",
    role=Role.GM,
)
def join(call: Call) -> None:
    game = call.game
    sheets = _read_npcs(call, "Put whom into a scene?", lambda each: scene_of(game, each) is None)
    if not call.words:
        found, _ = scenes.list_scenes(game)
        options = [call.option(each.name, f"={each.host}") for each in found]
        call.ask("Into which scene?", [*options, call.option("New scene", "new")])
    member = None if call.words.text.lower() == "new" and call.flag("new") else call.who("Whose scene?")
    call.done()
    announce(call, npcs.join_scene(game, sheets, member))


@command(
    "npc fight NPC|ALL [SIDE]",
    "Puts an NPC, or all that you play, into their scene's fight, or readies them for its next.",
    role=Role.GM,
    needs=FightRules,
)
def fight(call: Call) -> None:
    game = call.game
    sheets = _read_npcs(
        call, "Who fights?", lambda e: scene_of(game, e) is not None and not in_fight(game, e)
    )
    side = ""
    if fight_rules(game.rules).has_sides:
        usual = npcs.usual_side(game, sheets[0])
        if not call.words and call.step.clicked and not call.step.confirmed:
            sides = dict.fromkeys([usual, *fights.sides_of(need_scene(game, sheets[0]))])
            options = [call.option(each, literal(each)) for each in sides]
            call.ask("On which side?", [*options, Option("New side…", call.step.text, asks="Name the side.")])
        side = call.words.rest() or usual
    call.done()
    running = need_scene(game, sheets[0]).fight is not None
    announce(call, npcs.join_fight(game, sheets, side))
    if not running and not (mechanic := fight_rules(game.rules)).common_start:
        call.reply.tell(f"They will fight together when one of them does. {mechanic.how_to_start}")


@command(
    "npc auto NPC|ALL YES|NO",
    "Says whether an NPC, or all that you play, takes its turns in a fight by itself.",
    role=Role.GM,
    needs=combat.has_attacks,
)
def automate(call: Call) -> None:
    sheets = _read_npcs(call, "Who fights by itself, or stops doing so?", lambda _: True)
    question = "Do they fight by themselves?" if sheets[1:] else f"Does {sheets[0].name} fight by itself?"
    call.reply.announce(npcs.set_automatic(call.game, sheets, wanted=read_yes(call, question)))


def read_template(call: Call) -> str:
    choices = [
        Choice(key, label, each.text, [f"{label}s"])
        for key, each in npcs.templates(call.game).items()
        if (label := template_label(key, each))
    ]
    return call.choose("What kind of NPC?", choices, "NPC template")


def _read_npcs(call: Call, prompt: str, suits: Callable[[Sheet], bool]) -> list[Sheet]:
    """One NPC, or all the suitable ones that this GM plays."""
    game = call.game
    suitable = [each for each in npcs.every(game) if suits(each)]
    mine = [each for each in suitable if game.player_of(each) == game.me.key]
    if call.flag("all"):
        if not mine:
            raise Refusal("None of the NPCs that you play can do that now.")
        return [game.sheet(each.id) for each in mine]
    if not call.words and not suitable:
        raise Refusal("No NPC can do that now. To fight, an NPC must first be in a scene.")
    return [call.who(prompt, suitable, [call.option("All of mine", "all")] if len(mine) > 1 else [])]


def _standing(game: Game, sheet: Sheet) -> str:
    scene, player = scene_of(game, sheet), game.player_of(sheet)
    notes = [readings(sheet), *sheet.states()]
    if scene:
        up = scene.fight is not None and sheet.id in scene.fight.up
        notes.append(f"{'up' if up else 'fighting' if in_fight(game, sheet) else 'present'} in {scene.name}")
    notes += ["fights by itself"] if turns.is_automatic(game, sheet) else []
    notes.append(f"played by {game.avatar(player).label if player else 'nobody'}")
    return "; ".join(filter(None, notes))
