"""Awards and gifts. All of them ask the same things: who, how much and why, or else the checklist."""

from collections.abc import Callable
from functools import partial

from hudserver.commands.arguments import has_character, read_recipients
from hudserver.commands.call import Ask, Call, Choice
from hudserver.commands.menus import Menu, Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.awards.commands.awardees import CHECKLIST, FOR, read_awardees
from hudserver.features.awards.rules import Awards
from hudserver.features.awards.service import allowances, awards
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import shop
from hudserver.rules.names import fold
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, names_of
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import NOTE_LENGTH, quoted, shortened


def has_pool(rules: Ruleset) -> bool:
    return bool((rule := rules.find(Awards)) and rule.pool)


def _can_give(game: Game) -> bool:
    sheet = game.sheet_of(game.me.key)
    return sheet is not None and sheet.value(awards.need_pool(game)) > 0


@command(
    "award WHO N REASON",
    "Awards a character or a group: WHO can be “near”, “scene”, a faction or “everyone”. "
    "“award near except Bob, Cy 10 REASON” leaves some out. "
    "Where the game has a checklist, “award WHO for REASON, REASON” adds it up.",
    role=Role.GM,
    needs=Awards,
    menu="GM/Award",
    order=70,
)
def award(call: Call) -> None:
    _award(call, "Award whom?", to_pool=False)


@command(
    "fund WHO N REASON",
    "Awards straight into a pool, even if the player has chosen personal awards.",
    role=Role.GM,
    needs=has_pool,
    menu="GM/Rewards/Fill pool",
    order=80,
)
def fund(call: Call) -> None:
    _award(call, "Fill whose pool?", to_pool=True)


@command(
    "give WHO N REASON",
    "Rewards another player from your pool. With “near” for WHO, everyone in chat range gets N.",
    needs=has_pool,
    confirm=True,
    menu="Advance/Give",
    when=_can_give,
    order=51,
    personal=True,
)
def give(call: Call) -> None:
    game, giver = call.game, call.game.own_sheet()
    pool = awards.need_pool(game)
    sheets = read_recipients(call, f"Give to whom? You have {giver.reading(pool)}.")
    call.unchanged(giver.id, "You have changed character since that menu opened.")
    most = giver.value(pool) // max(1, len(sheets))
    amount, reason = _read_award(call, sheets, most)
    warning = awards.surplus_warning(game, sheets, amount)
    call.reply.announce(awards.give(game, giver, sheets, amount, reason))
    _confirm_loss(call, f"Give {amount:,} to {names_of(sheets)}?", warning)


@command(
    "inspire WHO N REASON",
    "An inspired player's award, which is paid from their own pool.",
    role=Role.INSPIRED,
    needs=has_pool,
    confirm=True,
    menu="GM/Award",
    when=lambda game: game.role == Role.INSPIRED and has_character(game),
    order=71,
)
def inspire(call: Call) -> None:
    give(call)


@command(
    "prefer [personal|pool]",
    "Chooses where your awards and gifts go from now on: to you, or to the pool that you give from.",
    needs=has_pool,
    confirm=True,
    menu="Advance/Receive as",
    when=has_character,
    order=57,
    personal=True,
)
def prefer(call: Call) -> None:
    game = call.game
    balance = game.rules.label(game.rules.need(Awards).balance)
    choices = [
        Choice("personal", "Personal", "yours to spend", [balance]),
        Choice("pool", "Pool", "only to give to other players", [game.rules.label(awards.need_pool(game))]),
    ]
    now = "pool" if game.me.prefers_pool else "personal balance"
    pool = (
        call.choose(f"{balance} that you receive goes to your {now}. And from now on?", choices, "balance")
        == "pool"
    )
    call.done()
    awards.prefer(game, pool=pool)
    call.reply.tell(f"{balance} that you receive now goes to your {'pool' if pool else 'personal balance'}.")


def _award(call: Call, prompt: str, *, to_pool: bool) -> None:
    game, awardees = call.game, read_awardees(call, prompt)
    sheets, at_the_amount = awardees.sheets, not call.words
    try:
        with awardees.next_question(call):
            amount, reason = _read_award(call, sheets, allowances.most_each(game, len(sheets)), to_pool)
    except Ask as ask:
        if at_the_amount and (left := allowances.left(game, game.actor.avatar)) is not None:
            ask.menu.prompt.append(f"You can award {left:,} more today.")
        raise
    warning = "" if to_pool else awards.surplus_warning(game, sheets, amount)
    call.reply.announce(awards.award(game, sheets, amount, reason, to_pool=to_pool))
    _confirm_loss(call, f"Award {amount:,} to {names_of(sheets)} ({quoted(reason)})?", warning)


def _confirm_loss(call: Call, question: str, warning: str) -> None:
    """A typed award takes a click anyway. One made by menus has had its warning on the way."""
    if warning and call.step.typed:
        call.confirm(question, warning)


def _read_award(call: Call, sheets: list[Sheet], most: int | None, to_pool: bool = False) -> tuple[int, str]:
    """The amount and the reason. The menu suggests no amount over `most`."""
    rules = call.game.rules
    rule = rules.need(Awards)
    names, balance = names_of(sheets) or "nobody", rules.label(rule.balance)
    warning_of = partial(awards.surplus_warning, call.game, [] if to_pool else sheets)
    if rule.checklist and call.words.peek().lower() in (FOR, CHECKLIST):
        return _read_checklist(call, rule, f"{balance} for {names}", warning_of)
    amounts = [n for n in rule.amounts if most is None or n <= most] or (
        [most] if most and rule.amounts else []
    )
    try:
        amount = call.number(f"How much {balance} for {names}?", amounts)
    except Ask as ask:
        if rule.checklist and ask.menu.options:
            ask.menu.options.append(call.option("Checklist…", CHECKLIST))
        raise
    _refuse_other_goods(call, rule)
    prompt = [f"{amount:,} {balance} for {names}: why?", warning_of(amount)]
    return amount, call.text(prompt, rule.every_reason())


def _refuse_other_goods(call: Call, rule: Awards) -> None:
    """In a typed “give ann 50 credits”, the last word would otherwise pass for the reason."""
    rules, gear = call.game.rules, call.game.rules.find(Gear)
    if not (gear and call.step.typed and call.words):
        return
    word = fold(call.words.text)
    key = rules.value_key(word)
    if (key in gear.tradeable and key != rule.balance) or word in shop.item_names(rules):
        instead = "“grant” hands out" if call.game.role >= Role.GM else "“pay” and “trade” hand over"
        raise Refusal(
            f"This gives {rules.label(rule.balance)}; {instead} money and items. "
            f"If “{word}” is the reason, put it in quotes."
        )


def _read_checklist(
    call: Call, rule: Awards, subject: str, warning_of: Callable[[int], str]
) -> tuple[int, str]:
    start = call.step.text.removesuffix(call.words.text)
    finished = call.words.take().lower() == FOR
    call.words.text = " ".join(call.words.text.replace(",", ", ").replace(";", ", ").split())
    choices = [Choice(key, rule.label(key)) for key in rule.checklist]
    ticked = []
    while call.words:
        if not call.flag("and", ",", "+"):
            ticked.append(call.choose("", choices, "reason on the checklist"))
    total, reason = rule.total(ticked), ", ".join(map(rule.label, ticked))
    if finished and ticked:
        return total, shortened(reason, NOTE_LENGTH)
    options = [Option(f"Done: {total:,}", " ".join([start + FOR, *ticked]))] if ticked else []
    options += [
        Option(rule.label(key), " ".join([start + CHECKLIST, *ticked, key]), merit.text)
        for key, merit in rule.checklist.items()
        if key not in ticked and not rule.clash(key, ticked)
    ]
    advice = f"Ticked: {reason}. Back unticks." if ticked else "Tick each reason."
    raise Ask(Menu([f"{total:,} {subject}.", advice, warning_of(total)], options), missing_argument=True)
