"""Earning as the HUD syncs, seeing what has been earned, and choosing the regions in which it counts."""

from hudserver.commands.call import Call
from hudserver.commands.handlers.navigation import unused_words
from hudserver.commands.registry import command
from hudserver.commands.reply import Reply
from hudserver.commands.request_hooks import on_check_in, on_wearers_action
from hudserver.errors import Refusal
from hudserver.features.pay.service import earning, schedule
from hudserver.features.pay.service.plan import is_on, plan_of, set_rates
from hudserver.features.pay.service.statement import statement
from hudserver.rules.names import fold
from hudserver.services.actor import Role
from hudserver.services.game import Game

on_wearers_action(earning.note_action)


@unused_words
def _while_off(game: Game) -> list[str]:
    return [] if is_on(game) else ["earnings", "payroll", "event", "events"]


@on_check_in
def _earn(game: Game, reply: Reply) -> None:
    if not is_on(game):
        return
    sent, waiting, nudged = reply.to, len(game.notices), set(game.nudged)
    for event in earning.check_in(
        game, earning.Report(sent.region_name, sent.place, sent.hud_key, sent.posts)
    ):
        reply.announce(event)
    # The wearer's own messages go in this reply, which saves a second sync to fetch them.
    for avatar, notice in game.notices[waiting:]:
        if avatar == game.me.key and not notice.command:
            reply.tell(notice.text, notice.receipt)
            notice.text = ""
    game.nudged -= {game.me.key} - nudged


@command(
    "earnings [WHO]",
    "Shows what you have earned this week, and what is coming. GMs can name someone.",
    aliases=["wages", "stipend", "stipends"],
    menu="More/Earnings",
    when=is_on,
    order=90,
    personal=True,
)
def earnings(call: Call) -> None:
    game, avatar = call.game, call.game.me
    if call.words:
        sheet = call.who("Whose earnings?")
        if sheet.avatar is None:
            raise Refusal(f"{sheet.name} has no player, and so is not paid.")
        avatar = game.avatar(sheet.avatar)
    call.done()
    for line in statement(game, avatar).lines:
        call.reply.tell(line)
    if soonest := schedule.coming(game):
        call.reply.tell(f"Next event: {schedule.summary(game, soonest[0])}.")


@command(
    "payroll [add | remove]",
    "Adds the region that you are in to those where players earn pay, or removes it.",
    role=Role.ADMIN,
    menu="GM/Manage/Paid regions",
    when=is_on,
)
def payroll(call: Call) -> None:
    rates, here = plan_of(call.game).rates, call.reply.to.region_name
    prompt = [
        f"You are in {here or 'an unknown region'}.",
        f"Paid regions: {', '.join(rates.regions) or 'none'}.",
    ]
    adding = call.choose(prompt, {"add": "Add this one", "remove": "Remove this one"}, "choice") == "add"
    call.done()
    if not here:
        raise Refusal("The grid did not say which region you are in. Name it on the Pay page instead.")
    if adding == rates.covers(here):
        raise Refusal(f"{here} is {'already' if adding else 'not'} a paid region.")
    others = [each for each in rates.regions if fold(each) != fold(here)]
    call.reply.announce(set_rates(call.game, {"regions": [*others, here] if adding else others}))
