"""Playing many fights between two, and saying how they went."""

import itertools
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from hudserver.errors import Refusal
from hudserver.features.combat.service import has_attacks
from hudserver.features.npcs.rules import template_label, templates_of
from hudserver.features.simulation.service.practice_ground import MOST_ROUNDS, PracticeGround
from hudserver.rules.character import Character
from hudserver.rules.names import did_you_mean, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.text import NAME_LENGTH, counted, one_line, quoted

USUAL_FIGHTS = 2000
MOST_FIGHTS = 100_000
MOST_SECONDS = 60
LARGEST_SEED = 10**9
# A preset can roll its values, so a new character is made from it after this many fights.
FIGHTS_PER_CHARACTER = 50
_MOST_LISTED = 20


@dataclass(frozen=True, slots=True)
class Entrant:
    key: str
    label: str
    is_preset: bool


@dataclass
class Results:
    """`rounds` counts the finished fights by their length. `wins` are in the order of `names`."""

    game: str
    names: tuple[str, str]
    seed: int
    asked: int
    wins: list[int] = field(default_factory=lambda: [0, 0])
    draws: int = 0
    unfinished: int = 0
    challenger_wins: int = 0
    rounds: Counter[int] = field(default_factory=Counter)

    @property
    def fights(self) -> int:
        return sum(self.wins) + self.draws + self.unfinished


def entrants(rules: Ruleset) -> dict[str, Entrant]:
    """The presets, then the NPC templates. Where both have one key, it means the preset."""
    presets = rules.spec.presets
    found = {key: Entrant(key, each.label or label_of(key), True) for key, each in presets.items()}
    for key, template in templates_of(rules).items():
        if key not in presets:
            found[key] = Entrant(key, template_label(key, template), False)
    return found


def simulate(
    rules: Ruleset,
    first: str = "",
    second: str = "",
    *,
    fights: int = USUAL_FIGHTS,
    seed: int | None = None,
    seconds: float = MOST_SECONDS,
    clock: Callable[[], float] = time.monotonic,
) -> Results:
    """Touches no community. After `seconds` it stops, and gives the fights that there was time for.

    Without names, the game's first two presets fight. With one name, it fights its like.
    """
    if not has_attacks(rules):
        raise Refusal(f"{one_line(rules.name)} has no attacks, so there are no fights to simulate.")
    if not 1 <= fights <= MOST_FIGHTS:
        raise Refusal(f"Simulate from 1 to {MOST_FIGHTS:,} fights.", field="fights")
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    if not 0 <= seed <= LARGEST_SEED:
        raise Refusal(f"A seed is a number from 0 to {LARGEST_SEED:,}.", field="seed")
    pair = _chosen(rules, first, second)
    one, other = (one_line(each.label)[: NAME_LENGTH - 2] for each in pair)
    names = (one, other) if one != other else (f"{one} A", f"{other} B")
    results = Results(one_line(rules.name), names, seed, fights)
    ground, deadline = PracticeGround(rules, seed), clock() + seconds
    for number, characters in enumerate(itertools.islice(_characters(ground, pair, names), fights)):
        # They take turns to challenge, since going first can decide a short fight.
        challenger = number % 2
        ending = ground.fight(characters[challenger], characters[1 - challenger])
        if ending.finished:
            results.rounds[ending.rounds] += 1
        if ending.winner is not None:
            results.wins[ending.winner ^ challenger] += 1
            results.challenger_wins += ending.winner == 0
        elif ending.finished:
            results.draws += 1
        else:
            results.unfinished += 1
        if clock() > deadline:
            break
    return results


def _chosen(rules: Ruleset, first: str, second: str) -> list[Entrant]:
    known = entrants(rules)
    if first or second:
        return [_named(known, first or second, "first"), _named(known, second or first, "second")]
    usual = [each for each in known.values() if each.is_preset] or list(known.values())
    return (usual * 2)[:2]


def _named(known: dict[str, Entrant], typed: str, place: str) -> Entrant:
    by_label = {key_of(each.label): each for each in known.values()}
    if found := known.get(key_of(typed)) or by_label.get(key_of(typed)):
        return found
    hint = did_you_mean(typed[:40], list(known)) or f" Choose {listed(list(known)[:_MOST_LISTED], 'or')}."
    raise Refusal(f"There is no preset or NPC template {quoted(one_line(typed)[:40])}.{hint}", field=place)


def _characters(ground: PracticeGround, pair: list[Entrant], names: tuple[str, str]) -> Iterator[list[Character]]:
    while True:
        made = [
            (ground.from_preset if each.is_preset else ground.from_template)(each.key, name)
            for each, name in zip(pair, names, strict=True)
        ]
        yield from itertools.repeat(made, FIGHTS_PER_CHARACTER)


def in_words(results: Results) -> list[str]:
    total = results.fights

    def share(count: int) -> str:
        return f"{count:,} ({_percent(count, total)})"

    lines = [f"{results.game}: {' against '.join(results.names)}, {counted(total, 'fight')}."]
    lines += [f"{name} won {share(wins)}." for name, wins in zip(results.names, results.wins, strict=True)]
    lines.append(f"Nobody won {share(results.draws)}." if results.draws else "There were no draws.")
    if results.unfinished:
        lines.append(f"{share(results.unfinished)} did not end within {MOST_ROUNDS} rounds.")
    if lengths := sorted(results.rounds.elements()):
        most = lengths[-(-len(lengths) * 9 // 10) - 1]
        lines.append(
            f"A fight took {sum(lengths) / len(lengths):.1f} rounds on average. Nine in ten were over within "
            f"{counted(most, 'round')}, and the longest took {lengths[-1]}."
        )
    if won := sum(results.wins):
        lines.append(f"They took turns to challenge. The challenger had {_percent(results.challenger_wins, won)} of the wins.")
    if total < results.asked:
        lines.append(f"Time ran out before all {results.asked:,} fights were played.")
    lines.append(
        f"Each always made its hardest-hitting attack, and never healed or guarded. Seed {results.seed} gives "
        "these fights again."
    )
    return lines


def _percent(count: int, total: int) -> str:
    """Only none is 0%, and only all is 100%."""
    whole = round(100 * count / total)
    return "under 1%" if whole == 0 < count else "over 99%" if whole == 100 and count < total else f"{whole}%"
