"""Reading an action's targets, weapon, terms and comment, which can come in any order."""

from collections import Counter
from dataclasses import dataclass, field

from hudserver.commands.arguments import read_terms, starts_terms
from hudserver.commands.call import Call, Choice
from hudserver.errors import Refusal
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.features.combat.rules import UNARMED
from hudserver.features.scenes.commands.turn_menu import MEANS_MARK, skip_filler
from hudserver.features.scenes.rules.fights import Arena
from hudserver.rules.inventory import owned
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Terms
from hudserver.services.sheets import roster
from hudserver.text import counted

# What a button adds to say that no more targets follow.
NO_MORE = "targets:done"


@dataclass
class Wanted:
    """`complete` is whether the player has said that there are no more targets."""

    targets: list[Sheet] = field(default_factory=list)
    everyone: bool = False
    complete: bool = False
    slot: str = ""
    terms: Terms = field(default_factory=Terms)
    comment: str = ""


def take_means(call: Call, fights: Fights) -> str | None:
    """Takes the action that Again has named, and leaves its weapon to be read like any other."""
    words = call.words.text.split(" ", 2)
    for at, word in enumerate(words[:2]):
        key, slash, slot = word.removeprefix(MEANS_MARK).partition("/")
        if word.startswith(MEANS_MARK) and slash and key in fights.catalogue:
            words[at] = MEANS_MARK + slot
            call.words.text = " ".join(words)
            return key
    return None


def read_wanted(call: Call, sheet: Sheet, key: str, action: ActionSpec, arena: Arena | None) -> Wanted:
    words, wanted = call.words, Wanted()
    fighters = list(arena.sheets.values()) if arena else []
    named = Counter(fold(each.name) for each in fighters)
    by_name = {fold(each.name): each.id for each in fighters if named[fold(each.name)] == 1}
    weapons = _weapons(sheet, action)
    while words:
        room = len(wanted.targets) < action.targets
        if room and (found := call.lookup(by_name.get)):
            wanted.targets.append(call.game.sheet(found))
        elif not wanted.slot and (found := call.match(weapons)):
            wanted.slot = found.removeprefix(MEANS_MARK)
        elif call.flag(NO_MORE):
            wanted.complete = True
        elif room and call.flag("me", "myself", "self"):
            wanted.targets.append(sheet)
        elif action.targets > 1 and call.flag("all", "everyone"):
            wanted.everyone = True
        elif words.text[0] in "+-−–" or words.peek().isdigit() or starts_terms(words.text, sheet.rules):
            wanted.terms = _more_terms(call, sheet, wanted.terms)
        elif call.flag("and", "&", ",", "on") or skip_filler(call, weapons):
            continue
        elif room and (words.text[0] not in '"“' or _names_someone(call)):
            wanted.targets.append(call.who("On whom?"))
        elif not wanted.comment and (text := words.quoted()) is not None:
            wanted.comment = text
        elif _names_someone(call):
            raise Refusal(f"{action.named(key)} takes at most {counted(action.targets, 'target')}.")
        else:
            raise Refusal(f"I did not expect “{words.peek()[:40]}” there. A comment goes in quotes.")
    return wanted


def _more_terms(call: Call, sheet: Sheet, terms: Terms) -> Terms:
    before, more = call.words.text, read_terms(call, sheet.rules, named=False)
    if call.words.text == before or (terms.difficulty and more.difficulty):
        raise Refusal("Give one difficulty, and modifiers such as +2 or -1.")
    return Terms(
        terms.difficulty or more.difficulty,
        terms.modifiers + more.modifiers,
        more.target,
        advantage=max(-1, min(1, terms.advantage + more.advantage)),
    )


def _names_someone(call: Call) -> bool:
    phrase, _ = next(call.words.phrases(1))
    return roster.find_who(call.game, phrase) is not None


def _weapons(sheet: Sheet, action: ActionSpec) -> list[Choice]:
    """Those that are not equipped too, so that naming one is refused for the right reason."""
    carried = [each for each in owned(sheet) if each.spec.weapon and action.uses_weapon(sheet.rules)]
    carried.sort(key=lambda each: not each.item.equipped)
    choices = [Choice(MEANS_MARK + e.slot, e.label, aliases=[e.slot, e.item.kind]) for e in carried]
    return [*choices, Choice(MEANS_MARK + UNARMED, "Unarmed", aliases=["fists"])]
