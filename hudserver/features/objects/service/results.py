"""What an object does to a sheet. All that could refuse is tried before any die is rolled."""

from copy import deepcopy

from hudserver.features.awards.rules import Awards
from hudserver.features.awards.service.awards import destination
from hudserver.features.effects import rules as effects
from hudserver.features.objects.rules.goods import Bundle, draw
from hudserver.features.objects.rules.settings import Harm, Result
from hudserver.rules import harm
from hudserver.rules.character import Item
from hudserver.rules.inventory import count_of, owned, put_item, take_item
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game


def missing(sheet: Sheet, goods: Bundle) -> Bundle:
    """Those of the goods that the character does not have enough of."""
    balances = {key: n for key, n in goods.balances.items() if sheet.permanent(key) < n}
    return Bundle(balances, {kind: n for kind, n in goods.items.items() if count_of(sheet, kind) < n})


def pay(sheet: Sheet, price: Bundle) -> None:
    """Items that are not in use go first."""
    sheet.pay(price.balances)
    for kind, count in price.items.items():
        held = [each for each in owned(sheet) if each.item.kind == kind]
        for each in sorted(held, key=lambda each: each.item.equipped):
            if taken := min(count, each.item.count):
                take_item(sheet, each.slot, taken)
                count -= taken


def hand_over(game: Game, sheet: Sheet, goods: Bundle) -> None:
    awards = game.rules.find(Awards)
    for key, amount in goods.balances.items():
        sheet.add_clamped(destination(game, sheet) if awards and key == awards.balance else key, amount)
    for kind, count in goods.items.items():
        put_item(sheet, Item(kind, count))


def require_room(sheet: Sheet, *goods: Bundle) -> None:
    """Refuses if the character could not hold all of these together."""
    trial = Sheet(deepcopy(sheet.character), sheet.rules)
    for each in goods:
        for key, amount in each.balances.items():
            trial.add(key, amount)
        for kind, count in each.items.items():
            put_item(trial, Item(kind, count))


def apply(game: Game, sheet: Sheet, result: Result) -> list[str]:
    """Gives a sentence for each thing that happened."""
    said = []
    if result.gives:
        goods = draw(result.gives, game.dice)
        hand_over(game, sheet, goods)
        said.append(f"{sheet.name} gets {goods.text(sheet.rules)}")
    if result.heals:
        healed = harm.heal(sheet, result.heals.pool, _amount(game, result.heals))
        said.append(f"{sheet.name} regains {healed.amount:,}: {healed.text}")
    if result.effect:
        said.append(effects.give(sheet, result.effect, game.moment))
    if result.damage:
        amount = _amount(game, result.damage)
        hurt = harm.hurt(sheet, result.damage.pool, amount, game.moment).text if amount else "no harm"
        said.append(f"{sheet.name} takes {amount:,}: {hurt}")
    return said


def _amount(game: Game, rule: Harm) -> int:
    return max(0, rule.dice.roll(game.dice).total)
