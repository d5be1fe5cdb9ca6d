"""Fights and turns, as every game has them."""

from hudserver.commands.call import Call, Stale, announce
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command, take_command
from hudserver.commands.words import literal
from hudserver.errors import Refusal
from hudserver.features.scenes.commands.scenes import my_scene, read_fight, read_refereed, read_scene
from hudserver.features.scenes.commands.turn_menu import (
    advice_for,
    allows,
    is_turn_action,
    may_act,
    readings,
    remind,
    show_prompt,
    turn_action,
)
from hudserver.features.scenes.rules.fights import FightRules, fight_rules
from hudserver.features.scenes.service import fights, turn_time, turns
from hudserver.features.scenes.service.scenes import Scene, in_fight, need_scene, scene_of
from hudserver.rules.names import fold
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import acting, roster
from hudserver.text import duration


def _common_start(rules: Ruleset) -> bool:
    mechanic = rules.find(FightRules)
    return mechanic is not None and mechanic.common_start


def _has_challenges(rules: Ruleset) -> bool:
    return _common_start(rules) and fight_rules(rules).has_sides


def _fight_running(game: Game) -> bool:
    scene = my_scene(game)
    return scene is not None and scene.fight is not None


def _fighting(game: Game) -> bool:
    return _fight_running(game) and in_fight(game, game.own_sheet())


def _is_readying(scene: Scene) -> bool:
    return scene.fight is None and bool(fights.sides_of(scene))


def _someone_ready(game: Game) -> bool:
    scene = my_scene(game)
    return scene is not None and _is_readying(scene)


def _committed(game: Game) -> bool:
    scene = my_scene(game)
    if _fighting(game):
        return allows("yield")(game, game.own_sheet())
    return scene is not None and scene.members[game.own_sheet().id].side is not None


@command(
    "fight WHO",
    "Challenges someone to a fight, which starts when they accept.",
    needs=_has_challenges,
    confirm=True,
    menu="Scene/Challenge",
    when=lambda game: game.playing_id is not None and not _fight_running(game),
    order=25,
)
def challenge(call: Call) -> None:
    sheet = call.game.own_sheet()
    rival = call.who("Challenge whom?")
    call.done()
    fights.challenge(call.game, sheet, rival)
    call.reply.tell(f"{rival.name} has been challenged. The fight starts if they accept.")
    remind(call, sheet)


@on_accept(fights.CHALLENGE, advice_for)
def accept_challenge(call: Call, offer: Offer) -> None:
    call.done()
    announce(call, fights.accept_challenge(call.game, offer))


@command(
    "fight join [SIDE]",
    "Agrees to your scene's next fight, or enters the one that is running. Allies name the same side.",
    needs=_common_start,
    confirm=True,
    menu="Scene/Join fight",
    when=lambda game: my_scene(game) is not None and not _fighting(game),
    order=26,
)
def join(call: Call) -> None:
    sheet = call.game.own_sheet()
    scene, side = need_scene(call.game, sheet), ""
    if fight_rules(sheet.rules).has_sides:
        if not call.words:
            sides = fights.sides_of(scene)
            options = [call.option(each, literal(each)) for each in sides]
            if fold(sheet.name) not in map(fold, sides):
                options.append(call.option("My own side", literal(sheet.name)))
            options.append(Option("New side…", call.step.text, asks="Name the side."))
            call.ask("Fight on which side? Those on other sides can then attack you.", options)
        side = call.words.rest()
    call.done()
    announce(call, fights.take_side(call.game, sheet, side))
    if not in_fight(call.game, sheet):
        remind(call, sheet)


@command(
    "fight start",
    "Starts the fight between those in your scene who have agreed to it.",
    needs=_common_start,
    confirm=True,
    menu="Scene/Start fight",
    when=_someone_ready,
    order=26,
)
def start(call: Call) -> None:
    game = call.game
    scene = read_scene(call, _is_readying, "Nobody is ready to fight. Each fighter agrees with “fight join”.")
    call.done()
    announce(call, fights.start(game, scene, game.playing()))


@command(
    "fight stop [WHO]",
    "Stops a fight with no winner: your scene's, or the one that WHO is in. Where there are sides, for GMs only.",
    needs=FightRules,
    confirm=True,
    menu="Scene/Stop fight",
    when=lambda game: (
        _fight_running(game) and (game.role >= Role.GM or not fight_rules(game.rules).has_sides)
    ),
    order=28,
)
def stop(call: Call) -> None:
    scene = read_fight(call)
    call.done()
    call.unchanged(scene.fight.id if scene.fight else "none", "That fight is over.")
    call.reply.announce(fights.stop(call.game, scene))
    if call.step.clicked:
        call.confirm("Stop this fight, with no winner?")


@command(
    "turn",
    "Shows how the fight stands or, when you are up, what you can do.",
    needs=FightRules,
    menu="Turn",
    when=_fight_running,
    order=3,
)
def turn(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    scene = scene_of(game, sheet)
    if scene is None:
        raise turns.not_fighting(sheet)
    if events := turns.catch_up(game, scene):
        return announce(call, events)
    arena = turns.arena_of(game, scene)
    if sheet.id in arena.fight.up:
        return show_prompt(call, sheet)
    lines = [f"Round {arena.fight.round}. {turns.waiting_for(arena)}"]
    if left := turn_time.seconds_left(game, scene):
        lines[0] += f" Time left: {duration(left)}."
    for each, fighter in arena.fight.fighters.items():
        name = arena.sheets[each].name
        side = f" ({fighter.side})" if fighter.side not in ("", name) else ""
        lines.append(f"{name}{side}: {fighter.out or readings(arena.sheets[each])}")
    options = [Option("Skip them", "skip")]
    if in_fight(game, sheet):
        moves = ("truce", "yield") if arena.mechanic.has_sides else ("yield",)
        options += [Option(move.title(), move) for move in moves if allows(move)(game, sheet)]
    call.guard = turns.turn_state(game, sheet)
    return call.show(lines, options, "turn")


@command("prompt CHARACTER STATE", personal=True)
def prompt(call: Call) -> None:
    """Sent for a waiting notice, and silent if play has moved on since."""
    game = call.game
    sheet = game.sheet(call.words.take()[:20])
    game.require_control(sheet)
    scene = scene_of(game, sheet)
    if scene is None or scene.fight is None or call.words.take() != turns.turn_state(game, sheet):
        return
    if game.player_of(sheet) != game.me.key:
        return
    if events := turns.catch_up(game, scene):
        announce(call, events)
    elif sheet.id in scene.fight.up:
        if sheet.avatar is None:
            acting.play(game, sheet)
        show_prompt(call, sheet)


@command("onturn COMMAND")
def on_turn(call: Call) -> None:
    """A button of the turn prompt. It ties the command, and every menu that follows, to this turn."""
    chosen = take_command(call.words, call.game.rules)
    # Typed, this would get round the confirmation that the command itself asks for.
    if call.step.typed or not is_turn_action(chosen.name):
        raise Refusal("Say “turn” to see what you can do.")
    call.game.require(chosen.role)
    if may_act(call, call.game.own_sheet()):
        chosen.handler(call)


@command("pass", "Gives up the rest of your turn.", needs=FightRules, aliases=["end turn"], confirm=True)
def pass_turn(call: Call) -> None:
    sheet = call.game.own_sheet()
    call.done()
    if may_act(call, sheet):
        announce(call, fights.pass_turn(call.game, sheet))


@command(
    "yield",
    "Gives up the fight, at any time. Before it starts, takes back your agreement to it.",
    aliases=["surrender"],
    needs=FightRules,
    confirm=True,
    menu="Scene/Yield",
    when=_committed,
    order=27,
)
def give_up(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    call.done()
    state = turns.turn_state(game, sheet)
    # Yielding needs no turn, so any menu from the same fight will do.
    if call.step.guard and call.step.guard.partition("-")[0] != state.partition("-")[0]:
        raise Stale("That menu was for another fight.")
    call.guard = state
    announce(call, fights.give_up(game, sheet))
    if call.step.clicked:
        call.confirm(f"Does {sheet.name} give up this fight?")


@command(
    "truce",
    "Offers to end the fight with no winner. It ends once all have offered.",
    needs=FightRules,
    confirm=True,
)
def truce(call: Call) -> None:
    sheet = call.game.own_sheet()
    call.done()
    call.unchanged(turns.turn_state(call.game, sheet), "That menu was for an earlier turn.")
    announce(call, fights.offer_truce(call.game, sheet))


@command(
    "skip [WHO]",
    "Skips an absent fighter's turn, once they have had their time. A GM need not wait.",
    needs=FightRules,
)
def skip(call: Call) -> None:
    game = call.game
    if not call.words and game.role >= Role.GM and not game.npc and not _fight_running(game):
        call.restate("skipping")
        return choose_skipped(call)
    only = call.who("Skip whom?") if call.words else None
    call.done()
    sheet = only or game.own_sheet()
    scene = need_scene(game, sheet)
    call.unchanged(turns.turn_state(game, sheet), "That turn is already over.")
    return announce(call, turns.settle(game, scene) or fights.skip(game, scene, only))


@command("skipping", role=Role.GM, needs=FightRules, menu="GM/Table/Skip turn", order=75)
def choose_skipped(call: Call) -> None:
    game = call.game
    scene = read_refereed(call)
    arena = turns.arena_of(game, scene)
    up = [arena.sheets[each] for each in arena.fight.up] or arena.standing()[:1]
    call.guard = turns.turn_state(game, up[0])
    call.ask("Skip whose turn?", [Option(each.name, f"skip {roster.reference(each)}") for each in up])


turn_action("Pass", "pass", order=80)
turn_action("Truce", "truce", order=85, when=lambda _, sheet: fight_rules(sheet.rules).has_sides)
turn_action("Yield", "yield", order=90, when=allows("yield"))
