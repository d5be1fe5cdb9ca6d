"""Fixed difficulties."""

from hudserver.commands.arguments import clicking, has_tests, named_value, read_terms, rollable, starts_terms
from hudserver.commands.call import OTHER, Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import literal, number_in
from hudserver.errors import Refusal
from hudserver.features.difficulties import service as difficulties
from hudserver.rules.names import label_of
from hudserver.rules.terms import FixedDifficulty, Terms, has_targets
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import quoted

_PER_LINE = 6


def _any_fixed(game: Game) -> bool:
    return bool(difficulties.every(game))


@command(
    "difficulty list",
    "Lists the fixed difficulties. Name one in a roll: roll hacking the vault door.",
    aliases=["difficulties"],
    needs=has_tests,
    menu="More/Difficulties",
    when=_any_fixed,
    order=93,
)
def show(call: Call) -> None:
    call.done()
    entries = [f"{quoted(f.name)}: {f.summary(call.game.rules)}" for f in difficulties.every(call.game)]
    for start in range(0, len(entries), _PER_LINE):
        call.reply.tell(f"Fixed difficulties: {'; '.join(entries[start : start + _PER_LINE])}.")
    if not entries:
        call.reply.tell("No difficulty has been fixed. A GM or an inspired player can fix one.")


@command(
    "difficulty set NAME (DIFFICULTY | +N | -N | vs N) [SKILL]",
    "Fixes how hard something is, for everyone (difficulty set the vault door -20 hacking).",
    aliases=["difficulty add"],
    role=Role.INSPIRED,
    needs=has_tests,
    menu="GM/Table/Set difficulty",
    order=86,
)
def define(call: Call) -> None:
    rules = call.game.rules
    name = difficulties.checked_name(rules, _read_name(call))
    call.restate(f"difficulty set {literal(name)}")
    terms = _read_hardness(call, name)
    if clicking(call) and not call.words:
        skills = [call.option(rule.label, rule.key) for rule in rollable(rules)]
        call.ask(f"Is {quoted(name)} for one skill?", [call.option("Any skill", "any"), *skills])
    call.flag("for")
    skill = named_value(call, rules) if call.words and not call.flag("any") else None
    call.done()
    modifier = sum(amount for _, amount in terms.modifiers)
    fixed = FixedDifficulty(name, terms.difficulty, modifier, terms.target, skill)
    call.reply.announce(difficulties.define(call.game, fixed))


@command(
    "difficulty remove NAME",
    "Removes a fixed difficulty.",
    aliases=["difficulty delete"],
    role=Role.INSPIRED,
    needs=has_tests,
    menu="GM/Table/Drop difficulty",
    when=_any_fixed,
    order=87,
)
def remove(call: Call) -> None:
    name = call.text("Remove which?", [each.name for each in difficulties.every(call.game)])
    call.reply.announce(difficulties.remove(call.game, name))


def _read_name(call: Call) -> str:
    """Unquoted, a name runs up to the first word that says how hard it is."""
    words = call.words
    if not words:
        call.text("What is it called? For example: the vault door")
    if (name := words.quoted()) is not None:
        return name
    taken = [words.take()]
    while words and not starts_terms(words.text, call.game.rules):
        taken.append(words.take())
    if not words and len(taken) > 1 and number_in(taken[-1]) is not None:
        raise Refusal("Give the modifier a sign, or put a name that ends in a number in quotes.")
    return " ".join(taken)


def _read_hardness(call: Call, name: str) -> Terms:
    rules = call.game.rules
    example = "a target, such as vs 15, or a modifier" if has_targets(rules) else "a modifier"
    if not call.words:
        ladder = dict.fromkeys(word for test in rules.spec.tests.values() for word in test.difficulties)
        other = Option(OTHER, call.step.text, asks=f"Type {example}, such as -20.", raw=True)
        call.ask(f"How hard is {quoted(name)}?", [*(call.option(label_of(w), w) for w in ladder), other])
    unread = call.words.text
    terms = read_terms(call, rules, named=False)
    if terms.advantage:
        raise Refusal("A fixed difficulty cannot hold advantage. Add that to the roll itself.")
    if call.words.text == unread:
        raise Refusal(f"Say how hard {quoted(name)} is: a difficulty word or {example}, such as -20.")
    return terms
