"""Making one's last attack again, with one click."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command, take_command
from hudserver.commands.words import Words
from hudserver.errors import Refusal
from hudserver.features.combat import service as combat
from hudserver.features.effects.rules.bearing import bar
from hudserver.features.effects.rules.effect import ATTACK
from hudserver.features.scenes.commands.turn_menu import MEANS_MARK, may_act, turn_action
from hudserver.features.scenes.rules.fights import Arena, Attack
from hudserver.features.scenes.service import turns
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster


@command(
    'again ["COMMENT"]',
    "Repeats your last attack in this fight, with the same target, weapon and modifier.",
    aliases=["repeat"],
    needs=combat.has_attacks,
    confirm=True,
)
def again(call: Call) -> None:
    sheet = call.game.own_sheet()
    if not may_act(call, sheet):
        return
    arena = turns.require_turn(call.game, sheet)
    last = arena.fight.fighters[sheet.id].last_attack
    if last is None:
        raise Refusal(f"{sheet.name} has not attacked in this fight yet.")
    target = _target(arena, sheet, last)
    aim = [roster.reference(target)] if target else []
    call.words.text = " ".join(
        [*aim, MEANS_MARK + last.means, *_terms(last, target), call.words.text]
    ).strip()
    call.restate("attack")
    take_command(Words("attack"), sheet.rules).handler(call)


def _target(arena: Arena, sheet: Sheet, last: Attack) -> Sheet | None:
    """The same again or, once that one is out, the only one left."""
    opponents = arena.opponents(sheet)
    likely = [each for each in opponents if each.id == last.target] or opponents
    return likely[0] if len(likely) == 1 else None


def _terms(last: Attack, target: Sheet | None) -> list[str]:
    """What made one target easy or hard says nothing of the next."""
    if target is None or target.id != last.target:
        return []
    return list(filter(None, [last.difficulty, f"{last.modifier:+}" if last.modifier else ""]))


def _summary(game: Game, sheet: Sheet) -> str:
    """What the button would do. Empty where it cannot be done."""
    arena = turns.require_turn(game, sheet)
    last = arena.fight.fighters[sheet.id].last_attack
    if last is None or bar(sheet, ATTACK):
        return ""
    means = next((each for each in combat.usable(game, sheet) if each.key == last.means), None)
    if means is None or means.empty:
        return ""
    target = _target(arena, sheet, last)
    terms = "".join(f", {each.replace('_', ' ')}" for each in _terms(last, target))
    return f"attack {target.name if target else 'another'} with {means.label}{terms}"


turn_action("Again", "again", order=9, when=lambda game, sheet: bool(_summary(game, sheet)), detail=_summary)
