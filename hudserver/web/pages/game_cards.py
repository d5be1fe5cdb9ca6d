"""The shipped games as cards to choose from."""

from dataclasses import dataclass
from functools import cache

from hudserver.rules.loading import build, shipped_data
from hudserver.services.house_rules import previews, ruleset_texts
from hudserver.shipped import RULESETS_DIR


@dataclass(frozen=True, slots=True)
class GameCard:
    id: str
    name: str
    lines: list[str]
    sample_roll: str


@cache
def game_cards() -> list[GameCard]:
    """The simplest game first. A game's lines are the `card.txt` in its folder."""
    cards = []
    for game in sorted(ruleset_texts.shipped(), key=lambda each: len(str(shipped_data(each.id)))):
        card, rules = RULESETS_DIR / game.id / "card.txt", build(shipped_data(game.id))
        lines = card.read_text(encoding="utf-8").splitlines() if card.exists() else []
        samples = (each.lines[0] for roll in previews.sample_rolls for each in roll(rules, "") if each.bars)
        cards.append(GameCard(game.id, game.name, lines, next(samples, "")))
    return cards
