"""Each command declares itself once. Dispatch, help, menus and the reference all read from here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from hudserver.commands.words import Words
from hudserver.errors import Refusal
from hudserver.loader import Hook, load
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import did_you_mean, key_of
from hudserver.rules.ruleset import Ruleset, per_ruleset
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.game import Game

if TYPE_CHECKING:
    from hudserver.commands.call import Call

Handler = Callable[["Call"], None]
Needs = type[Mechanic] | Callable[[Ruleset], bool]


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    help: str
    handler: Handler
    aliases: Sequence[str]
    role: Role
    needs: Needs | None
    confirm: bool
    menu: str
    when: Callable[[Game], bool] | None
    order: int
    personal: bool = False

    @property
    def suits_npcs(self) -> bool:
        """Whether a GM can use it while acting as an NPC. Staff commands are used as oneself."""
        return self.role is Role.PLAYER and not self.personal

    @property
    def outlasts_rules(self) -> bool:
        return isinstance(self.needs, type) and vars(self.needs).get("outlasts_rules", False)

    def exists_in(self, rules: Ruleset) -> bool:
        if isinstance(self.needs, type):
            return rules.find(self.needs) is not None
        return self.needs is None or self.needs(rules)


_declared: list[Command] = []

# Gives the commands that a ruleset names itself. Their names and aliases come before those that are declared.
own_commands = Hook[Callable[[Ruleset], Iterable[Command]]]("commands")
_MOST_OWN_WORDS = 5


def command(
    usage: str,
    help: str = "",
    *,
    aliases: Sequence[str] = (),
    role: Role = Role.PLAYER,
    needs: Needs | None = None,
    confirm: bool = False,
    menu: str = "",
    when: Callable[[Game], bool] | None = None,
    order: int = 50,
    personal: bool = False,
) -> Callable[[Handler], Handler]:
    """Declares a command, whose name is the one or two lower-case words that `usage` starts with.

    help: leave it out for a command that only the HUD or a menu sends.
    role: hides it from others and refuses them early. The service must still check.
    needs: the mechanic that a ruleset must have. Games may then give one name to different commands.
    confirm: it spends, gives or cannot be undone, so in chat it takes a click. Staff powers always do.
    menu: its button, as "Label", "Section/Label" or "Section/Part/Label", placed
        by `order` and shown only `when` that holds.
    personal: it concerns an avatar or its own characters, so a GM cannot use it as an NPC.
    """
    first, _, rest = usage.partition(" ")
    second = rest.partition(" ")[0]
    name = f"{first} {second}" if second.isalpha() and second.islower() else first

    def declare(handler: Handler) -> Handler:
        _declared.append(
            Command(name, usage, help, handler, aliases, role, needs, confirm, menu, when, order, personal)
        )
        return handler

    return declare


@cache
def every_command() -> list[Command]:
    load("commands")
    return sorted(_declared, key=lambda each: (each.order, each.name))


@cache
def _by_name() -> dict[str, list[Command]]:
    found: dict[str, list[Command]] = {}
    for each in sorted(every_command(), key=lambda each: each.needs is None):
        for name in (each.name, *each.aliases):
            found.setdefault(name, []).append(each)
    return found


def offered(game: Game) -> list[Command]:
    """The commands of this game that the actor's role allows."""
    role = game.role
    allowed = [
        each for each in _declared_in(game.rules) if each.role <= role and (not game.npc or each.suits_npcs)
    ]
    return sorted([*allowed, *_own(game.rules)[0]], key=lambda each: each.order)


@per_ruleset
def _declared_in(rules: Ruleset) -> list[Command]:
    return [each for each in every_command() if declared_command(each.name, rules) is each]


@per_ruleset
def _own(rules: Ruleset) -> tuple[list[Command], dict[str, Command]]:
    found = [each for find in own_commands for each in find(rules)]
    return found, {key_of(name): each for each in reversed(found) for name in (each.name, *each.aliases)}


def find_command(words: Words, game: Game) -> Command:
    """`take_command` under the rules that the avatar plays by now, which `game.rules` then gives.

    A GM can still referee a fight whose kind the community's rules have dropped since it began.
    """
    hooks.follow_own_rules(game)
    if game.community.revision.number > 1 and game.role >= Role.GM:
        for name, left in words.phrases(2):
            for each in _by_name().get(name.lower(), ()):
                if each.outlasts_rules and not each.exists_in(game.rules) and _follow_earlier_rules(game):
                    words.text = left
                    return each
    return take_command(words, game.rules, lambda: game.role)


def _follow_earlier_rules(game: Game) -> bool:
    begun_under = next(iter(hooks.revisions_in_use(game)), None)
    if begun_under:
        game.play_under(begun_under)
    return begun_under is not None


def take_command(words: Words, rules: Ruleset, role: Callable[[], Role] = lambda: Role.OPERATOR) -> Command:
    """Reads a command's name off the front of the words. A guess at a mistyped one keeps within the role."""
    own, own_by_name = _own(rules)
    for name, left in words.phrases(_MOST_OWN_WORDS if own else 2):
        if found := (own and own_by_name.get(key_of(name))) or declared_command(name.lower(), rules):
            words.text = left
            return found
    typed = words.peek().lower()[:40]
    listed = [each for each in every_command() if each.help and each.exists_in(rules)]
    if family := [each.name for each in listed if each.name.startswith(f"{typed} ")]:
        raise Refusal(f"Say which: {', '.join(family)}.")
    if typed in _by_name():
        raise Refusal(f"{rules.name} has no “{typed}” command.")
    if (key := rules.value_key(typed)) and rules.values[key].test:
        raise Refusal(f"To roll {rules.label(key)}, say “roll {typed}”.")
    names = [each.name for each in listed if each.role <= role()]
    names += [name for each in own for name in each.aliases]
    raise Refusal(f"There is no command “{typed}”.{did_you_mean(typed, names) or ' Try “help”.'}")


def declared_command(name: str, rules: Ruleset) -> Command | None:
    return next((each for each in _by_name().get(name, ()) if each.exists_in(rules)), None)
