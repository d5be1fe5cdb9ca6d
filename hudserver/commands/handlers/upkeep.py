"""The commands that a HUD sends by itself."""

from hudserver.commands import prompts, relay
from hudserver.commands.call import Call
from hudserver.commands.display import show_everything
from hudserver.commands.registry import command
from hudserver.commands.reply import REMAINDER
from hudserver.commands.request_hooks import on_check_in
from hudserver.errors import Refusal
from hudserver.services import hooks, inbox
from hudserver.services.hosting import hud_memory, hud_versions
from hudserver.services.notices import Notice
from hudserver.text import duration, one_line

_FRESH_SECONDS = 300


@command("sync", personal=True)
def sync(call: Call) -> None:
    game, reply = call.game, call.reply
    if sheet := game.sheet_of(game.me.key):
        for event in [event for hook in hooks.on_sync for event in hook(game, sheet)]:
            reply.tell(event.text, event.receipt)
    for check_in in on_check_in:
        check_in(game, reply)
    show_everything(game, reply)
    notices, more_wait = inbox.collect(game)
    if game.now < game.community.news_until:
        notices[:0] = [notice for find in hooks.news for notice in find(game)]
    for notice in notices:
        age = game.now - notice.time
        if notice.text and not notice.was_heard(reply.to.place, game.now):
            reply.tell(
                (f"{duration(age)} ago: " if age > _FRESH_SECONDS else "") + notice.text, notice.receipt
            )
    _bring_up(call, [notice for notice in notices if notice.command])
    if more_wait:
        reply.then("sync")
    reply.line("channel", game.settings.channel)
    reply.line("heartbeat", relay.heartbeat_seconds(game))
    if reply.to.free_bytes is not None:
        hud_memory.note(game, reply.to.hud_version, reply.to.free_bytes)
    if reminder := hud_versions.reminder(game):
        source = one_line(game.settings.hud_source)
        advice = "Get the new one:" if source else "Ask the sim's staff for the new one."
        reply.tell(f"{reminder} {advice}", link=source)
    if address := game.settings.moved_to:
        reply.line("server", f"{address.rstrip('/')}/hud/v1/{game.community.id}")


def _bring_up(call: Call, notices: list[Notice]) -> None:
    """Prompts come one at a time for a HUD that says which menu it has open."""
    if call.reply.to.open_menu is None:
        for each in notices:
            call.reply.then(each.command)
        return
    urgent = {each.command for each in notices if each.essential or not each.sender}
    prompts.add(call.game, [each.command for each in notices], urgent)
    if prompts.waiting(call.game):
        call.reply.then(prompts.NEWS)


@command("more TOKEN", personal=True)
def more(call: Call) -> None:
    remainder_id = f"{call.game.me.key}:{call.words.rest()[:20]}"
    parts = call.game.tx.get(REMAINDER, remainder_id)
    if parts is None:
        raise Refusal("There is no more of that reply.")
    call.reply.parts += parts
    call.game.tx.delete(REMAINDER, remainder_id)
