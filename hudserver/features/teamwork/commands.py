"""Teamwork."""

from hudserver.commands.arguments import clicking, has_character, read_test
from hudserver.commands.call import Call, Stale
from hudserver.commands.dice_arguments import read_comment
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.features.teamwork import service as teams
from hudserver.features.teamwork.rules import Teamwork
from hudserver.features.teamwork.service import Team
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.terms import Plan
from hudserver.services import offers
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster


@command(
    "team NAME [DIFFICULTY] [with WHO, WHO]",
    "Asks those near, or those named, to help with a test (team hacking difficult).",
    aliases=["teamwork"],
    needs=Teamwork,
    menu="Together/Ask for help",
    when=has_character,
    order=15,
)
def gather(call: Call) -> None:
    game = call.game
    leader = game.own_sheet()
    key, terms = read_test(call, "Ask for help with what?", leader)
    comment = call.words.quoted() or ""
    if clicking(call) and not call.words:
        call.words.text = "with"
        call.restate(call.step.text)
    if call.flag("with"):
        asked = read_helpers(call)
    else:
        asked, comment = teams.able(game, roster.nearby(game)), comment or read_comment(call)
    call.done()
    team = teams.gather(game, leader, Plan(key, terms, comment), asked)
    call.reply.tell(f"Asked {names_of(asked)} to help. “team roll” rolls with those who say yes.")
    show_team(call, leader, team)


@command(
    "team status",
    "Shows who is helping you, and offers the roll.",
    needs=Teamwork,
    menu="Together/Team roll",
    when=lambda game: teams.current(game, game.playing_id) is not None,
    order=15,
)
def status(call: Call) -> None:
    try:
        leader, team = _read_team(call)
    except Stale:
        # The HUD sends this for each helper who joins, and the leader may have rolled since.
        if call.step.clicked:
            raise
        return
    show_team(call, leader, team)


@command("team ask [WHO, WHO]", "Asks more players to help with your test.", needs=Teamwork)
def ask(call: Call) -> None:
    leader, team = _read_team(call)
    asked = read_helpers(call, team)
    teams.invite(call.game, leader, team, asked)
    call.reply.tell(f"Asked {names_of(asked)} to help.")
    show_team(call, leader, team)


@command("team roll", "Rolls your test once, with the help that was given for it.", needs=Teamwork)
def roll(call: Call) -> None:
    leader, team = _read_team(call)
    call.done()
    task = teams.task_for(team)
    if task and call.step.typed:
        call.confirm(f"Roll {teams.task_of(call.game, leader, team)}?")
    call.reply.announce((task.perform if task else teams.roll)(call.game, leader, team))


@command("team cancel", "Calls off the test that you asked for help with.", needs=Teamwork)
def cancel(call: Call) -> None:
    leader, team = _read_team(call)
    call.done()
    teams.call_off(call.game, leader, team)
    call.reply.tell("The test is called off.")


@on_accept(teams.HELP)
def join(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.tell(teams.join(call.game, offer))


def read_helpers(call: Call, team: Team | None = None) -> list[Sheet]:
    """The rest of the line: “near”, or names with commas or “and” between them."""
    game = call.game
    near = teams.able(game, roster.nearby(game), team)
    if not call.words:
        call.who("Ask whom to help?", near, [call.option("Everyone near", "near")] if near else [])
    if call.flag("near"):
        call.done()
        return near
    asked = {}
    while call.words:
        sheet = call.who("Ask whom to help?")
        asked[sheet.id] = sheet
        call.flag("and", "&")
    return list(asked.values())


def show_team(call: Call, leader: Sheet, team: Team) -> None:
    game = call.game
    task = teams.task_for(team)
    attempt = (task.attempt if task else teams.attempt)(game, leader, team)
    helpers = [each.name for each in teams.helpers_of(game, team)]
    lines = [
        f"{leader.name} leads {attempt.title}{f': target {attempt.target}' if attempt.has_target else ''}.",
        f"Helping: {listed(helpers)}." if helpers else "Nobody has said yes yet.",
    ]
    if task:
        lines.append(task.state(game, team))
    labels = {"roll": "Roll now", "status": "Refresh", "ask": "Ask more", "cancel": "Call off"}
    options = [Option(label, f"team {verb} {team.id}") for verb, label in labels.items()]
    call.show(lines, options, f"team status {team.id}")


def _read_team(call: Call) -> tuple[Sheet, Team]:
    """Menus name their team, so that an old one can never roll a later test."""
    leader = call.game.own_sheet()
    if not call.words.text.startswith(offers.ID_MARK):
        return leader, teams.need(call.game, leader)
    team = teams.current(call.game, leader.id)
    if team is None or team.id != call.words.take():
        raise Stale("That test is over.")
    return leader, team
