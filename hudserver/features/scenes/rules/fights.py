"""A fight as it is stored, and the base of the mechanics that give it a game's rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.actions import Action
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

# Why a fighter is out.
DEFEATED, ESCAPED, YIELDED, ABSENT = "defeated", "escaped", "yielded", "absent"
LONGEST_TURN_SECONDS = 3600
# The move of one who runs amok, and would enter a fight unasked.
BURST = "burst"
# In a fight's state: the fighters who never agreed to a fight of its kind.
UNWILLING = "unwilling"
NO_CONSENT = "Joining is not agreeing to fight."

FELLED = Phrase("fight_defeated", "{name} is defeated")


class Attack(msgspec.Struct, omit_defaults=True):
    """What it takes to make an attack again. `means` is a weapon's slot or a move's key."""

    target: str
    means: str
    difficulty: str = ""
    modifier: int = 0


class Fighter(msgspec.Struct, omit_defaults=True):
    side: str
    out: str = ""
    missed_turns: int = 0
    wants_truce: bool = False
    # How many of the missed turns a neutral GM skipped.
    refereed_skips: int = 0
    # Whether skips put the fighter out, and players made any of them.
    timed_out: bool = False
    last_attack: Attack | None = None

    def turn_up(self) -> None:
        """Ends a run of missed turns."""
        self.missed_turns = self.refereed_skips = 0


class Fight(msgspec.Struct, omit_defaults=True):
    """Fighters go by character id. `kind` and `state` belong to the mechanic; `state` must be plain JSON."""

    id: str
    kind: str
    fighters: dict[str, Fighter]
    state: dict[str, Any] = {}
    round: int = 0
    turn: int = 0
    # Those whose turn it is, with the actions that each has left, and whether it began as a shared turn.
    up: dict[str, int] = {}
    shared: bool = False
    waiting_since: int = 0
    # The rest of this round. Those in one inner list act at the same moment.
    queue: list[list[str]] = []
    # The time that this turn has been promised, whatever the limit now is, and how often it was extended.
    safe_until: int = 0
    extensions: int = 0
    # Whether the fight ended because a fighter timed out. Such a win pays nothing.
    walkover: bool = False

    def standing(self) -> list[str]:
        return [each for each, fighter in self.fighters.items() if not fighter.out]

    def sides(self) -> list[str]:
        """Those that still have someone standing."""
        return list(dict.fromkeys(self.fighters[each].side for each in self.standing()))


@dataclass(frozen=True, slots=True)
class Arena:
    """A fight with what its rules need: the sheet of everyone who has been in it, the time and the dice."""

    fight: Fight
    rules: Ruleset
    sheets: Mapping[str, Sheet]
    moment: Moment
    # As the fight ends: a sentence for each fighter whose reward is withheld.
    unpaid: Mapping[str, str] = field(default_factory=dict)

    @property
    def mechanic(self) -> "FightRules":
        return fight_rules(self.rules)

    def standing(self) -> list[Sheet]:
        return [self.sheets[each] for each in self.fight.standing()]

    def opponents(self, sheet: Sheet) -> list[Sheet]:
        fighters = self.fight.fighters
        return [each for each in self.standing() if fighters[each.id].side != fighters[sheet.id].side]


@dataclass(frozen=True, slots=True)
class Order:
    """One round's turns, first to last, and a sentence about them if one is worth saying."""

    turns: list[list[str]]
    text: str = ""


class FightRules(Mechanic, kw_only=True):
    """Subclass this, with a `key`, to give a game turns. Hooks may change the sheets and the fight."""

    one_of: ClassVar[str] = "fights"
    outlasts_rules: ClassVar[bool] = True
    has_sides: ClassVar[bool] = True
    # Whether players start fights with the common commands. If not, the game has its own.
    common_start: ClassVar[bool] = True
    how_to_start: ClassVar[str] = "Scene > Challenge starts one, once the other player accepts."
    # Whether a character who `runs_amok` starts a fight, with no challenge, against those in the scene.
    has_outbreaks: ClassVar[bool] = False

    timeout_seconds: Annotated[int, Bounds(10, LONGEST_TURN_SECONDS)] = 600
    most_extensions: Annotated[int, Bounds(0, 10)] = 2
    most_missed_turns: Annotated[int, Bounds(1, 100)] = 3
    # The styles that a scene can agree on, and whether the server runs fights in each. The first is usual.
    styles: Annotated[dict[Key, bool], Bounds(maximum=10)] = {}

    def has_fights(self, rules: Ruleset) -> bool:
        """Whether there is anything to fight with."""
        return True

    def vital_pools(self, rules: Ruleset) -> Iterable[str]:
        """A character is down while any of these is at its minimum."""
        hurt = [key for key, pool in rules.spec.pools.items() if pool.takes_damage]
        return [pool] if (pool := self.blow_pool()) else hurt[:1]

    def is_down(self, sheet: Sheet) -> bool:
        """Only where no other mechanic, such as wounds or a coma, already has the character down."""
        rules = sheet.rules
        empty = [key for key, pool in rules.spec.pools.items() if sheet.value(key) <= pool.min]
        if not any(key in self.vital_pools(rules) and sheet.maximum(key) > sheet.value(key) for key in empty):
            return False
        return not any(each.is_down(sheet) for each in rules.mechanics if not isinstance(each, FightRules))

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        down = action == Action.FIGHT and self.is_down(sheet)
        return f"{sheet.name} is defeated and cannot fight." if down else None

    def states(self, sheet: Sheet) -> Iterable[str]:
        return [DEFEATED] if self.is_down(sheet) else []

    def after_damage(self, sheet: Sheet, pool: str, excess: int, moment: Moment) -> Iterable[str]:
        if pool in self.vital_pools(sheet.rules) and self.is_down(sheet):
            yield sheet.rules.say(FELLED, name=sheet.name)

    def order(self, arena: Arena) -> Order:
        """Called as each round begins. By default fighters go in the order that they joined."""
        return Order([[each] for each in arena.fight.standing()])

    def actions(self, arena: Arena, sheet: Sheet) -> int:
        return 1

    def start(self, arena: Arena) -> Iterable[str]:
        return ()

    def start_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        """To act for the fighter, do so here and set `arena.fight.up[sheet.id]` to 0."""
        return ()

    def end_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        """Also called for a turn that was passed or skipped."""
        return ()

    def react(self, arena: Arena) -> Iterable[str]:
        """Called whenever the fight moves on and as each turn begins, before spent turns are ended."""
        return ()

    def is_disturbed(self, arena: Arena) -> bool:
        """Whether a change from outside the fight calls for `react`. Must roll and change nothing."""
        return False

    def runs_amok(self, sheet: Sheet) -> bool:
        return False

    def can_be_set_upon(self, sheet: Sheet) -> bool:
        return not sheet.barred(Action.FIGHT)

    def outbreak_kind(self) -> str:
        """The kind of a fight that began without a challenge."""
        return "fight"

    def scene_terms(self, rules: Ruleset) -> str:
        """What someone who is invited to a scene should know about its fights."""
        return NO_CONSENT

    def risks(self, rules: Ruleset) -> str:
        """What someone who is asked into such a fight should know."""
        return "Damage will be real." if self.has_sides else "Everyone will act in turns."

    def is_out(self, fight: Fight, sheet: Sheet) -> bool:
        """Must roll and change nothing."""
        return sheet.barred(Action.FIGHT) is not None

    def is_over(self, fight: Fight) -> bool:
        return len(fight.sides()) < 2 if self.has_sides else not fight.standing()

    def bars_move(self, arena: Arena, sheet: Sheet, move: str) -> str | None:
        """Why a character cannot `join` or `burst` in, `pass`, `yield` or offer a `truce`, if it cannot."""
        return None

    def rewards(self, arena: Arena, winner: str | None) -> dict[str, int]:
        """What each fighter would earn, if anything. `finish` pays those who are not in `arena.unpaid`."""
        return {}

    def forfeits(self, arena: Arena, winner: str | None) -> dict[str, str]:
        """For each fighter who would lose a wager, the one who takes it."""
        return {}

    def most_paid_a_day(self) -> int:
        """How many fights can pay one avatar in a day. It is 0 in a game whose fights pay nothing."""
        return 0

    def finish(self, arena: Arena, winner: str | None, cancelled: bool) -> Iterable[str]:
        """`winner` is the side to pay: none after a walkover.

        A fight is `cancelled` when a GM, a truce or long silence ends it.
        """
        return ()

    def blow_pool(self) -> str | None:
        """The pool whose losses an undo gives back, where a fighter struck without choosing to."""
        return None


class TurnRules(Mechanic, kw_only=True):
    """Subclass this to take part in the turns of every kind of fight. A hook that changes a sheet must say so."""

    def turn_begins(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        return ()

    def takes_turn_from(self, arena: Arena, sheet: Sheet) -> bool:
        """Whether a fighter who is up has to lose the turn. Must roll and change nothing."""
        return False

    def take_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        """Called where `takes_turn_from` has come to hold during a turn. Sets `arena.fight.up[sheet.id]` to 0."""
        return ()

    def turn_ends(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        return ()

    def leaves_fight(self, sheet: Sheet) -> Iterable[str]:
        """The fighter is out, or the fight is over."""
        return ()

    def leaves_scene(self, sheet: Sheet) -> Iterable[str]:
        """The member is leaving, or the scene is ending."""
        return ()


def turn_rules(rules: Ruleset) -> list[TurnRules]:
    return [each for each in rules.mechanics if isinstance(each, TurnRules)]


def drops_out(mechanic: FightRules, fight: Fight, sheet: Sheet) -> bool:
    """Whether a standing fighter has to go now. In a shared turn, everyone acts before falling."""
    if sheet.character.status != "active":
        return True
    return mechanic.is_out(fight, sheet) and not (fight.shared and fight.up.get(sheet.id))


def fight_rules(rules: Ruleset) -> FightRules:
    mechanic = rules.find(FightRules)
    if mechanic is None:
        raise Refusal(f"{rules.name} has no rules for fights.")
    return mechanic
