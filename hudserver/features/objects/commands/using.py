"""Using an object: what its script asks for, and the click on the HUD that agrees to a price."""

from urllib.parse import quote

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.commands.reply import Reply
from hudserver.errors import Refusal
from hudserver.features.missions.commands import mission_lines
from hudserver.features.objects.commands.requests import READY_MADE, Request, on_request
from hudserver.features.objects.rules.goods import Ware
from hudserver.features.objects.rules.settings import WALK, Behaviour
from hudserver.features.objects.service import consent, documents, limits, using
from hudserver.features.objects.service.documents import WorldObject
from hudserver.services.codes import digest
from hudserver.services.game import Game
from hudserver.text import quoted


@on_request(READY_MADE, "touch")
def touch(request: Request) -> None:
    rule = using.behaviour(request.game, request.thing)
    if rule.trigger == WALK and not rule.opens:
        raise Refusal(f"{quoted(request.thing.name)} is set off by walking into it, not by a touch.")
    if int(request.fields.get("metres", 0)) > rule.range:
        raise Refusal(f"Come within {rule.range} m of {quoted(request.thing.name)} to use it.")
    _use(request, rule)


@on_request(READY_MADE, "walk")
def walk(request: Request) -> None:
    """Someone who has no character, or was here a moment ago, is told nothing."""
    game = request.game
    rule = using.behaviour(game, request.thing)
    if rule.trigger != WALK:
        return
    if not rule.opens:
        try:
            using.needs_consent(game, request.thing, rule)
        except Refusal:
            return
    _use(request, rule)


@on_request(READY_MADE, "check")
def check(request: Request) -> None:
    """Sent hourly, and when a HUD has answered. Like every reply, this one tells the script its trigger."""
    if consent.take_opening(request.game, request.thing, request.avatar):
        request.reply.line("open")


def _use(request: Request, rule: Behaviour) -> None:
    game, thing, reply = request.game, request.thing, request.reply
    # The nudge that tells it of a payment can be lost, and the player then tries again.
    if consent.take_opening(game, thing, request.avatar):
        reply.line("open")
        return
    if using.needs_consent(game, thing, rule):
        using.require_affordable(game.own_sheet(), rule.price)
        consent.ask(game, thing, request.prim.key)
        reply.line("wait")
        reply.tell("Choose on your HUD." if rule.sells else "Confirm the price on your HUD.")
        return
    use = using.use(game, thing, rule)
    if use.opens:
        reply.line("open")
    _report(game, reply, thing, use)
    if use.event.changes or use.event.edits:
        game.nudged.add(request.avatar)


@command("object use", personal=True, confirm=True)
def agree(call: Call) -> None:
    game = call.game
    pending, thing = consent.waiting(game)
    rule, sheet = using.behaviour(game, thing), game.own_sheet()
    # The catalogue's prices are among the terms.
    terms = f"{pending.id} {thing.settings} {[str(each.price) for each in rule.sells]}"
    call.unchanged(digest(terms)[:16], "That has changed since it was shown. Touch the object again.")
    ware = _read_ware(call, thing, rule) if rule.sells else None
    call.done()
    if using.needs_consent(game, thing, rule):
        using.require_affordable(sheet, rule.price, *([ware.price] if ware else []))
        call.confirm(*_question(game, thing, rule, ware))
    use = using.use(game, thing, rule, ware)
    consent.close(game, pending, opens=use.opens)
    _report(game, call.reply, thing, use)
    if use.opens and pending.prim:
        call.reply.nudge([pending.prim], ())


def _read_ware(call: Call, thing: WorldObject, rule: Behaviour) -> Ware:
    sheet = call.game.own_sheet()
    choices = [
        Choice(str(number), each.goods.text(sheet.rules), each.price.text(sheet.rules))
        for number, each in enumerate(rule.sells, 1)
    ]
    money = dict.fromkeys(key for each in rule.sells for key in each.price.balances)
    left = limits.stock_left(thing, rule, call.game.now)
    about = [*map(sheet.reading, money), *([] if left is None else [f"{left:,} left in stock"])]
    prompt = [f"Buy what from {quoted(thing.name)}?", *filter(None, [", ".join(about)])]
    return rule.sells[int(call.choose(prompt, choices, "thing for sale")) - 1]


def _question(game: Game, thing: WorldObject, rule: Behaviour, ware: Ware | None) -> list[str]:
    rules, name = game.rules, quoted(thing.name)
    lines = [f"Buy {ware.goods.text(rules)} from {name} for {ware.price.text(rules)}?"] if ware else []
    if rule.price:
        lines.append(f"Pay {rule.price.text(rules)} to use {name}?")
    if rule.test:
        lost = " That is paid even if you fail." if rule.price else ""
        lines.append(f"You must also pass a test of {rules.label(rule.test)}.{lost}")
    return lines


def _report(game: Game, reply: Reply, thing: WorldObject, use: using.Use) -> None:
    rule = use.behaviour
    reply.announce(use.event)
    if words := (rule.passing if use.passed else rule.failing).says:
        reply.tell(f"{quoted(thing.name)}: {words}")
    for event in use.sequel:
        reply.announce(event)
    if use.passed and rule.destination:
        *region, x, y, z = rule.destination.rsplit("/", 3)
        name = region[0] if region else documents.region_name(thing.place) if thing.place else ""
        link = f"secondlife:///app/teleport/{quote(name, safe='')}/{x}/{y}/{z}"
        reply.tell("Click to teleport:", link=link)
    if use.passed and rule.missions:
        for line in mission_lines(game):
            reply.tell(line)
