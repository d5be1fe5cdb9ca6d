"""Playing many fights between two, and saying how they went."""

import secrets
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from hudserver.errors import Refusal
from hudserver.features.combat.service import has_attacks
from hudserver.features.npcs.rules import template_label, templates_of
from hudserver.features.simulation.service.practice_ground import MOST_ROUNDS, Ending, PracticeGround
from hudserver.rules.names import did_you_mean, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.services.rulebooks import with_rulings
from hudserver.services.settings import Settings
from hudserver.text import NAME_LENGTH, counted, one_line, quoted

USUAL_FIGHTS = 2000
# Unless a number of fights is asked for, long fights are fewer.
USUAL_ROUNDS = 12_000
MOST_FIGHTS = 20_000
MOST_SECONDS = 120
LARGEST_SEED = 10**9
# A preset can roll its values, so each batch makes its characters anew.
BATCH_FIGHTS = 20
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
    rounds_played: int = 0
    out_of_time: bool = False

    @property
    def fights(self) -> int:
        return sum(self.wins) + self.draws + self.unfinished

    def add(self, ending: Ending) -> None:
        """The next fight. The first of `names` is the challenger in the first, and in every other one after it."""
        challenger = self.fights % 2
        self.rounds_played += ending.rounds
        if not ending.finished:
            self.unfinished += 1
            return
        self.rounds[ending.rounds] += 1
        if ending.winner is None:
            self.draws += 1
        else:
            self.wins[ending.winner ^ challenger] += 1
            self.challenger_wins += ending.winner == 0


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
    fights: int | None = None,
    seed: int | None = None,
    seconds: float = MOST_SECONDS,
    processes: int = 1,
) -> Results:
    """Touches no community. After `seconds` it stops, and gives the fights that there was time for.

    Without names, the game's first two presets fight. With one name, it fights its like.
    """
    if not has_attacks(rules):
        raise Refusal(f"{one_line(rules.name)} has no attacks, so there are no fights to simulate.")
    if fights is not None and not 1 <= fights <= MOST_FIGHTS:
        raise Refusal(f"Simulate from 1 to {MOST_FIGHTS:,} fights.", field="fights")
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    if not 0 <= seed <= LARGEST_SEED:
        raise Refusal(f"A seed is a number from 0 to {LARGEST_SEED:,}.", field="seed")
    pair = _chosen(rules, first, second)
    one, other = (one_line(each.label)[: NAME_LENGTH - 2] for each in pair)
    names = (one, other) if one != other else (f"{one} A", f"{other} B")
    results = Results(one_line(rules.name), names, seed, fights or USUAL_FIGHTS)
    deadline = time.monotonic() + seconds
    play = partial(_play_batch, rules.data, pair, names, seed, results.asked, deadline)
    with _mapping(processes) as each_of:
        for endings in each_of(play, range(0, results.asked, BATCH_FIGHTS)):
            for ending in endings:
                results.add(ending)
            results.out_of_time = len(endings) < BATCH_FIGHTS and results.fights < results.asked
            if results.out_of_time or (fights is None and results.rounds_played >= USUAL_ROUNDS):
                break
    return results


@contextmanager
def _mapping(processes: int) -> Iterator[Callable[..., Iterator[list[Ending]]]]:
    if processes <= 1:
        yield map
        return
    # Ctrl-C is for this process to answer.
    pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _play_batch(
    data: dict[str, Any],
    pair: list[Entrant],
    names: tuple[str, str],
    seed: int,
    fights: int,
    deadline: float,
    start: int,
) -> list[Ending]:
    """Each batch has its own dice, so the results are the same however many processes share the work."""
    ground = PracticeGround(with_rulings(data, Settings()), seed * MOST_FIGHTS + start)
    endings: list[Ending] = []
    try:
        made = [
            (ground.from_preset if each.is_preset else ground.from_template)(each.key, name)
            for each, name in zip(pair, names, strict=True)
        ]
        for number in range(start, min(start + BATCH_FIGHTS, fights)):
            if number and time.monotonic() > deadline:
                break
            # They take turns to challenge, since going first can decide a short fight.
            endings.append(ground.fight(made[number % 2], made[1 - number % 2]))
    # Not every kind of refusal can be sent from one process to another.
    except Refusal as refusal:
        raise Refusal(str(refusal)) from None
    return endings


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
        lines.append(
            f"They took turns to challenge. The challenger had {_percent(results.challenger_wins, won)} of the wins."
        )
    if results.out_of_time:
        lines.append(f"Time ran out before all {results.asked:,} fights were played.")
    elif total < results.asked:
        lines.append(f"These fights are long, so fewer than the usual {USUAL_FIGHTS:,} were played.")
    lines.append("Both fought as NPCs do, with their hardest-hitting attack and no healing or guarding.")
    lines.append(f"The seed was {results.seed}.")
    return lines


def _percent(count: int, total: int) -> str:
    """Only none is 0%, and only all is 100%."""
    whole = round(100 * count / total)
    return "under 1%" if whole == 0 < count else "over 99%" if whole == 100 and count < total else f"{whole}%"
