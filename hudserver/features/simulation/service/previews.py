"""Sample rolls with their exact odds, and a few simulated fights, for the pages that show a game."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from hudserver.errors import Refusal
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.rules.resolving import ActionUnderWay, Deed, usual_pool
from hudserver.features.combat.rules import held_arms
from hudserver.features.combat.service import has_attacks
from hudserver.features.contests.rules.contests import is_tie, winner
from hudserver.features.odds import rules as odds
from hudserver.features.simulation.service import simulation
from hudserver.features.simulation.service.practice_ground import PracticeGround
from hudserver.rules import checks
from hudserver.rules.checks import Attempt
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import MOST_REROLLS
from hudserver.services.house_rules.previews import Preview, sample_fights, sample_rolls

# The same dice every time, so that a difference between two previews comes from the rules.
_SEED = 7
_SAMPLES = 3
_MOST_BARS = 12
_MOST_PAIRS = 12_000
_FIGHTS_A_SECOND = 100


@sample_rolls
def rolls(rules: Ruleset, about: str) -> Iterator[Preview]:
    ground = PracticeGround(rules, _SEED)
    if (entrant := next(iter(simulation.entrants(rules).values()), None)) is None:
        yield Preview("Sample rolls", ["Add a preset, and its rolls are shown here."])
        return
    make = ground.from_preset if entrant.is_preset else ground.from_template
    try:
        sheet, rival = (Sheet(make(entrant.key, name), rules) for name in ("Ash", "Blake"))
    except Refusal as refusal:
        yield Preview("Sample rolls", [f"No sample character could be made. {refusal}"])
        return
    ways: dict[str, Callable[[], Preview | None]] = {}
    if fights := rules.find(Fights):
        for key in fights.catalogue:
            ways[f"actions.{key}"] = partial(_of_action, ground, sheet, rival, key)
    for key, rule in rules.values.items():
        if rule.test:
            place = f"values.{key}" if about == f"values.{key}" else f"tests.{rule.test}"
            ways.setdefault(place, partial(_of_value, ground, sheet, key))
    for place in sorted(ways, key=lambda place: not f"{about}.".startswith(f"{place}.")):
        try:
            preview = ways[place]()
        except Refusal as refusal:
            preview = Preview(label_of(place.partition(".")[2]), [str(refusal)])
        if preview:
            yield preview


def _of_action(ground: PracticeGround, sheet: Sheet, rival: Sheet, key: str) -> Preview | None:
    fights = sheet.rules.need(Fights)
    action = fights.catalogue[key]
    arm = next(iter(held_arms(sheet)), None) if action.uses_weapon(sheet.rules) else None
    deed = Deed(sheet, key, action, arm or fights.bare_hands(), usual_pool(sheet.rules))
    trial = ActionUnderWay(deed, rival)
    if trial.attempt is None:
        return None
    lines = []
    for _ in range(_SAMPLES):
        trial.clash(ground)
        lines.append(f"{sheet.name} rolls {deed.label}: {trial.rolls_text}")
    words = ("Hit", "Miss") if trial.hostile else ("Success", "Failure")
    chances = _opposed(trial.attempt, trial.parry, words) if trial.parry else _alone(trial.attempt, words)
    return Preview(deed.label, lines, [(label, float(chance)) for label, chance in chances.items()])


def _of_value(ground: PracticeGround, sheet: Sheet, key: str) -> Preview:
    attempt = checks.prepare(sheet, key)
    lines = [f"{sheet.name} rolls {attempt.title}: {attempt.roll(ground).text}" for _ in range(_SAMPLES)]
    chances = _alone(attempt, ("Success", "Failure"))
    difficulties = list(attempt.test.difficulties)[:_MOST_BARS]
    if difficulties and attempt.has_target and not attempt.test.named_bands():
        at_each = {label_of(name): checks.prepare(sheet, key, name) for name in difficulties}
        chances = {f"Success at {label}": odds.of_test(each).success for label, each in at_each.items()}
    heading = f"{sheet.rules.label(key)} {sheet.value(key)}"
    return Preview(heading, lines, [(label, float(chance)) for label, chance in chances.items()])


def _alone(attempt: Attempt, words: tuple[str, str]) -> dict[str, Fraction]:
    if bands := odds.of_each_band(attempt):
        return {label_of(name): chance for name, chance in bands.items()}
    results = odds.of_each_result(attempt)
    if not attempt.has_target:
        totals = sorted({result.total or 0 for result, _ in results})
        return {
            f"{least} or more": sum((p for result, p in results if (result.total or 0) >= least), Fraction())
            for least in totals[:: -(-len(totals) // _MOST_BARS)]
        }
    chances = defaultdict(Fraction, dict.fromkeys(words, Fraction()))
    for result, chance in results:
        chances["Tie" if result.tie else words[not result.success]] += chance
    return chances


def _opposed(attempt: Attempt, parry: Attempt, words: tuple[str, str]) -> dict[str, Fraction]:
    """Empty where the dice can fall in too many ways."""
    own, theirs = odds.of_each_throw(attempt), odds.of_each_throw(parry)
    if len(own) * len(theirs) > _MOST_PAIRS:
        return {}
    won = tied = Fraction()
    for one, chance in own:
        tied += chance * sum(p for other, p in theirs if is_tie(one, other))
        won += chance * sum(p for other, p in theirs if winner(one, other) is one)
    if attempt.test.ties == "reroll":
        won, tied = won * sum(tied**count for count in range(MOST_REROLLS + 1)), Fraction()
    elif attempt.test.ties in ("attacker", "defender"):
        won, tied = won + tied * (attempt.test.ties == "attacker"), Fraction()
    return {words[0]: won, words[1]: 1 - won - tied} | ({"Tie": tied} if tied else {})


@sample_fights
def fights(rules: Ruleset, seconds: float) -> Iterator[Preview]:
    if not has_attacks(rules) or not simulation.entrants(rules):
        return
    try:
        results = simulation.simulate(
            rules, fights=int(seconds * _FIGHTS_A_SECOND), seed=_SEED, seconds=seconds
        )
    except Refusal as refusal:
        yield Preview("Simulated fights", [str(refusal)])
        return
    counts = [(f"{name} wins", wins) for name, wins in zip(results.names, results.wins, strict=True)]
    counts += [("Nobody wins", undecided)] if (undecided := results.draws + results.unfinished) else []
    bars = [(label, count / results.fights) for label, count in counts]
    # The last line gives the seed, which only the command line can use.
    yield Preview("Simulated fights", simulation.in_words(results)[:-1], bars)
