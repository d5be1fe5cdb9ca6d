"""Buying from the price list. The same word buys from the catalogue, so an item's name is handed over."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Ask, Call, Choice
from hudserver.commands.menus import Menu, Option
from hudserver.commands.registry import command
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.features.advancement import service as advancement
from hudserver.features.advancement.rules import Advancement, Upgrade, below_parent, origin
from hudserver.features.gear.commands.gear import buy_item
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import shop
from hudserver.features.perks.commands import request_perk
from hudserver.features.perks.rules import Perks
from hudserver.rules.inventory import item_label
from hudserver.rules.names import did_you_mean, fold
from hudserver.rules.sheet import Sheet

COUNTS = (1, 2, 3, 5, 10, 20)
_ITEM, _PERK = ":item", ":perk"


@command(
    "buy NAME [COUNT]",
    "Buys from the price list (buy health 2, buy hacking 3), or an item from the catalogue. "
    "COUNT is points, or lots where “prices” shows that a thing is sold in lots.",
    aliases=["advance"],
    needs=Advancement,
    confirm=True,
    menu="Advance/Buy",
    when=has_character,
    order=50,
)
def buy(call: Call) -> None:
    sheet = call.game.own_sheet()
    rule = sheet.rules.need(Advancement)
    if not call.words:
        raise Ask(Menu([_purse(sheet, rule)], _shelves(sheet, rule)), missing_argument=True)
    typed = call.words.text
    count = number_in(call.words.peek())
    if count is not None:
        call.words.take()
    name = _read_name(call, sheet, rule)
    if name == _PERK:
        if count is not None or number_in(call.words.text) is not None:
            raise Refusal("Perks are asked for one at a time, by name: buy perk Old friends.")
        return request_perk(call)
    if name == _ITEM:
        call.words.text = typed
        return buy_item(call)
    if name not in sheet.rules.values:
        name = _read_from_group(call, sheet, rule, name)
    return _buy_upgrade(call, sheet, rule, rule.need(sheet, name), count)


@command(
    "prices",
    "Shows the price list.",
    needs=Advancement,
    menu="Advance/Prices",
    when=has_character,
    order=52,
)
def prices(call: Call) -> None:
    rules = call.game.rules
    rule, rows = rules.need(Advancement), []
    for key, rate in rule.prices.items():
        row = f"{rules.label(key) if key in rules.values else rules.group_label(key)} {rate.cost:,}"
        row += f" for a lot of {rate.bundle:,}" if rate.bundle > 1 else ""
        tiers = sorted(rate.tiers, key=lambda tier: tier.over)
        rows.append(row + "".join(f", {tier.cost:,} above {tier.over}" for tier in tiers))
    call.reply.tell(
        f"Prices in {rules.label(rule.currency)}, for one point unless stated: {'; '.join(rows)}."
    )
    if perks := rules.find(Perks):
        call.reply.tell(f"A perk costs {rules.amounts(perks.price)}, and needs a GM's approval.")


def _read_name(call: Call, sheet: Sheet, rule: Advancement) -> str:
    """A value, a group on the price list, a perk or an item. The longest name wins: “hacking deck” is gear."""
    rules = sheet.rules
    items = dict.fromkeys(shop.item_names(rules), _ITEM) if rules.find(Gear) else {}
    others = {name: key for key in _groups(sheet, rule) for name in (key, rules.group_label(key))}
    others |= {"perk": _PERK, "a perk": _PERK} if rules.find(Perks) else {}
    known = {fold(name): key for name, key in (items | others).items()}

    def find(name: str) -> str | None:
        value = rules.value_key(name)
        return value if value and rule.upgrade(sheet, value) else known.get(name) or value

    if found := call.lookup(find):
        return found
    typed = call.words.take()[:40]
    labels = [rules.label(each.key) for each in rule.for_sale(sheet)]
    hint = did_you_mean(typed, [*labels, *(item_label(rules, kind) for kind in rules.spec.items)])
    raise Refusal(f"Nothing called “{typed}” is for sale.{hint or ' “prices” shows the price list.'}")


def _read_from_group(call: Call, sheet: Sheet, rule: Advancement, group: str) -> str:
    rules, heading = sheet.rules, sheet.rules.group_label(group)
    upgrades = [each for each in rule.for_sale(sheet) if rules.values[each.key].group == group]
    choices = [
        Choice(
            each.key,
            label := rules.label(each.key),
            _offer(sheet, rule, each),
            [label.removesuffix(f" {heading}"), *rules.values[each.key].aliases],
        )
        for each in sorted(upgrades, key=lambda each: not sheet.permanent(each.raises))
    ]
    return call.choose(f"{heading}. {_purse(sheet, rule)}", choices, f"choice under {heading}")


def _buy_upgrade(call: Call, sheet: Sheet, rule: Advancement, upgrade: Upgrade, count: int | None) -> None:
    rules = sheet.rules
    state = f"{sheet.id}:{upgrade.now}:{call.game.community.revision.number}"
    call.unchanged(state, "Your sheet or the prices have changed since that menu opened. Open it again.")
    if count is None:
        count = _read_count(call, sheet, rule, upgrade) if call.words or call.step.clicked else 1
    call.done()
    call.restate(f"buy {upgrade.key} {count}")
    event = advancement.buy(call.game, sheet, upgrade.key, count)
    warning = below_parent(sheet, upgrade.key, upgrade.reached(count))
    if call.step.typed:
        cost = rules.amounts({rule.currency: upgrade.cost(count)})
        call.confirm(
            f"Raise {rules.label(upgrade.raises)} to {upgrade.reached(count):,} for {cost}?", warning
        )
    call.reply.announce(event)
    if warning:
        call.reply.tell(warning)


def _read_count(call: Call, sheet: Sheet, rule: Advancement, upgrade: Upgrade) -> int:
    if call.words:
        call.words.text = call.words.text.lstrip("xX× ") or call.words.text
        return call.number("", what="count")
    label, bundle = sheet.rules.label(upgrade.raises), upgrade.rate.bundle
    counts = [n for n in COUNTS if n <= upgrade.most and upgrade.cost(n) <= sheet.permanent(rule.currency)]
    if not upgrade.most:
        raise Refusal(f"{label} is {upgrade.now:,}, the most that can be bought.")
    if not counts:
        cost = sheet.rules.amount(rule.currency, upgrade.cost(1))
        raise Refusal(f"Raising {label} to {upgrade.reached(1):,} costs {cost}. {_purse(sheet, rule)}")
    options = [
        call.option(f"+{upgrade.reached(n) - upgrade.now:,}", str(n), f"costs {upgrade.cost(n):,}")
        for n in counts
    ]
    unit = f"lots of {bundle:,}" if bundle > 1 else "points"
    options.append(Option("Other…", call.step.text, asks=f"{label}: type how many {unit}."))
    warning = below_parent(sheet, upgrade.key, upgrade.reached(1))
    standing = f"starts from {origin(sheet, upgrade)}" if upgrade.head_start else f"is {upgrade.now:,}"
    raise Ask(Menu([f"{label} {standing}. {_purse(sheet, rule)} Buy how much?", warning], options))


def _shelves(sheet: Sheet, rule: Advancement) -> list[Option]:
    """A button for each group on the price list, and for each thing that is priced by itself."""
    rules, groups = sheet.rules, _groups(sheet, rule)
    options = [
        Option(f"{rules.group_label(key)}…", f"buy {key}", f"from {rule.prices[key].cost:,}")
        for key in groups
    ]
    options += [
        Option(rules.label(each.key), f"buy {each.key}", _offer(sheet, rule, each))
        for each in rule.for_sale(sheet)
        if rules.values[each.key].group not in groups
    ]
    if perks := rules.find(Perks):
        options.append(Option("Perk", "buy perk", rules.amounts(perks.price)))
    return options


def _groups(sheet: Sheet, rule: Advancement) -> list[str]:
    return [key for key in rule.prices if key not in sheet.rules.values]


def _offer(sheet: Sheet, rule: Advancement, upgrade: Upgrade) -> str:
    now = f"from {upgrade.now:,}" if upgrade.head_start else f"{upgrade.now:,}"
    if not upgrade.most:
        return f"{now}, the most"
    short = upgrade.cost(1) - sheet.permanent(rule.currency)
    text = f"{now}, {upgrade.reached(1) - upgrade.now:+,} for {upgrade.cost(1):,}"
    return f"{text} ({short:,} short)" if short > 0 else text


def _purse(sheet: Sheet, rule: Advancement) -> str:
    return f"You have {sheet.value(rule.currency):,} {sheet.rules.label(rule.currency)}."
