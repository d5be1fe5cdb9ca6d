"""Fixed difficulties: places and obstacles that staff name, so that everyone rolls them alike."""

from msgspec.structs import replace

from hudserver.errors import NotFound, Refusal
from hudserver.rules.checks import LARGEST_MODIFIER
from hudserver.rules.names import did_you_mean, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.terms import MOST_NAME_WORDS, FixedDifficulty, difficulty_words, name_key
from hudserver.services import hooks, personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import checked, quoted

MOST = 100
NAME_LENGTH = 40
LARGEST_TARGET = 999_999

# One document for the community, which only a roll with words left over has to read.
DIFFICULTIES = personal_data.impersonal(Kind("difficulties", list[FixedDifficulty]))


event_kind("difficulty", undo=None)


@hooks.named_difficulties
def every(game: Game) -> list[FixedDifficulty]:
    """In name order. Anyone may read them."""
    return game.tx.get(DIFFICULTIES, COMMUNITY_ID) or []


def find(game: Game, name: str) -> FixedDifficulty:
    found = next((each for each in every(game) if each.key == name_key(name)), None)
    if found is None:
        hint = did_you_mean(name, [each.name for each in every(game)])
        raise NotFound(f"There is no fixed difficulty {quoted(name[:NAME_LENGTH])}.{hint}", field="name")
    return found


def define(game: Game, wanted: FixedDifficulty) -> Event:
    """Replaces any of the same name."""
    game.require(Role.INSPIRED)
    fixed = _checked(game.rules, replace(wanted, name=checked_name(game.rules, wanted.name)))
    others = [each for each in every(game) if each.key != fixed.key]
    if len(others) >= MOST:
        raise Refusal(f"There can be at most {MOST} fixed difficulties. Remove one first.", field="name")
    game.tx.put(DIFFICULTIES, COMMUNITY_ID, sorted([*others, fixed], key=lambda each: each.key))
    text = f"{game.actor_name} fixes the difficulty of {quoted(fixed.name)}: {fixed.summary(game.rules)}"
    return game.record("difficulty", text, visibility="staff", facts={"name": fixed.name})


def remove(game: Game, name: str) -> Event:
    game.require(Role.INSPIRED)
    fixed = find(game, name)
    game.tx.put(DIFFICULTIES, COMMUNITY_ID, [each for each in every(game) if each is not fixed])
    text = f"{game.actor_name} removes {quoted(fixed.name)} from the fixed difficulties"
    return game.record("difficulty", text, visibility="staff", facts={"name": fixed.name})


def checked_name(rules: Ruleset, name: str) -> str:
    """A name must be one that can be told from the other words of a roll."""
    name = checked(name, "name", NAME_LENGTH).rstrip(",:")
    key = name_key(name)
    if not name[:1].isalnum() or not any(letter.isalpha() for letter in key):
        raise Refusal("The name must start with a letter or digit, and have a letter in it.", field="name")
    if len(name.split()) > MOST_NAME_WORDS:
        raise Refusal(f"The name can have at most {MOST_NAME_WORDS} words.", field="name")
    if key_of(key) in {*difficulty_words(rules), "with", "vs", "against", "target"}:
        raise Refusal(f"{quoted(name)} already means something in a roll. Choose another name.", field="name")
    return name


def _checked(rules: Ruleset, fixed: FixedDifficulty) -> FixedDifficulty:
    tests, subject = list(rules.spec.tests.values()), rules.name
    if fixed.skill is not None:
        fixed.skill = rules.need_value(fixed.skill, field="skill")
        rule = rules.values[fixed.skill]
        if rule.test is None:
            raise Refusal(f"{rule.label} is not something that is rolled.", field="skill")
        tests, subject = [rules.spec.tests[rule.test]], rule.label
    if fixed.difficulty is not None:
        word = key_of(fixed.difficulty)
        fitting = [test for test in tests if test.aliases.get(word, word) in test.difficulties]
        if not fitting:
            words = dict.fromkeys(label_of(name).lower() for test in tests for name in test.difficulties)
            advice = listed(words, "or") or "a modifier"
            raise Refusal(
                f"{subject} has no difficulty {quoted(word[:40])}. Use {advice}.", field="difficulty"
            )
        fixed.difficulty, tests = fitting[0].aliases.get(word, word), fitting
    if abs(fixed.modifier) > LARGEST_MODIFIER:
        raise Refusal(f"A modifier can be at most {LARGEST_MODIFIER:,} either way.", field="modifier")
    if fixed.target is not None:
        if all(test.rolls_under for test in tests):
            raise Refusal(f"In {subject} the skill is the target. Give a modifier instead.", field="target")
        if not 0 <= fixed.target <= LARGEST_TARGET:
            raise Refusal(f"A target must be from 0 to {LARGEST_TARGET:,}.", field="target")
    return fixed
