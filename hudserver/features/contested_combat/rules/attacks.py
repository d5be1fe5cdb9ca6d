"""An attack against a defence, and an escape against the best pursuer."""

from collections.abc import Sequence
from dataclasses import dataclass

from hudserver.dice.source import Dice
from hudserver.errors import Refusal
from hudserver.features.combat.rules import UNARMED, Arm, AttackUnderWay, Clash, held_arms
from hudserver.features.contested_combat.rules.mechanic import ContestedCombat
from hudserver.features.contests.rules.contests import oppose
from hudserver.features.effects.rules.attacks import aftermath, softened
from hudserver.features.gear.rules import armour
from hudserver.features.scenes.rules.fights import ESCAPED, Arena
from hudserver.rules.checks import Attempt, TestResult, prepare
from hudserver.rules.inventory import equipped
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

ATTACK = Phrase(
    "attack",
    "{name} attacks {target} ({weapon}){comment}: {dice} vs {defence_dice}",
    spare=("skill", "roll", "defence", "defence_roll"),
)
HIT = Phrase("attack_hit", "Hit for {damage}", spare=("type",))
SOAKED = Phrase("attack_soaked", "Armour stops {amount}", spare=("armour",))
BROKEN = Phrase("attack_armour_breaks", "{armour} is worn out")
THROUGH = Phrase("attack_ignores_armour", "Armour is ignored")
TAKES = Phrase("attack_damage", "{pool}", spare=("name", "amount"))
MISS = Phrase("attack_miss", "Miss")
DEADLOCK = Phrase("attack_deadlock", "Deadlock, no damage")
MISFIRE = Phrase("attack_misfire", "{weapon} malfunctions")
EMPTY = Phrase("attack_empties", "{weapon} is now empty")
ESCAPE = Phrase("escape", "{name} tries to escape from {pursuer}. {skill}: {roll}; pursuit: {pursuit_roll}")
GETS_AWAY = Phrase("escape_succeeds", "{name} escapes")
CAUGHT = Phrase("escape_fails", "{name} does not get away")


@dataclass(frozen=True, slots=True)
class Outcome:
    text: str
    test: TestResult
    facts: dict[str, int | str]


def arms(sheet: Sheet) -> list[Arm]:
    """Equipped weapons, then bare hands."""
    combat = sheet.rules.need(ContestedCombat)
    return [*held_arms(sheet), Arm(UNARMED, combat.unarmed_label, combat.unarmed)]


class _ContestedAttack(AttackUnderWay):
    """The better of two tests wins, and armour stops some of the damage."""

    shot: TestResult
    defence: TestResult

    def __init__(self, attacker: Sheet, defender: Sheet, arm: Arm, attempt: Attempt) -> None:
        self.combat = attacker.rules.need(ContestedCombat)
        self.arm, self.attempt, self.type = arm, attempt, arm.weapon.type or self.combat.damage_type
        self.parry = prepare(defender, self.combat.defence)
        self.armour_notes: list[str] = []
        super().__init__(
            attacker, defender, arm.weapon.damage, 0, attacker.rules.spec.damage_types[self.type]
        )

    @property
    def edge(self) -> int:
        """Above 0 for the attacker's critical success, and below for the defender's. Two cancel."""
        shot, defence = self.shot, self.defence
        return (shot.success and shot.critical) - (defence.success and defence.critical)

    def clash(self, dice: Dice) -> Clash:
        met = oppose(self.attempt, self.parry, dice)
        self.shot, self.defence, best = met.first, met.second, met.winner
        missed = "misfire" if self.edge < 0 and self.arm.item else "miss" if best else "deadlock"
        hit = best is self.shot
        return Clash("hit" if hit else missed, self.shot.die, self.defence.die, times=int(hit))

    def protect(self, victim: Sheet, damage: int) -> int:
        say = victim.rules.say
        if self.edge > 0 or self.arm.weapon.piercing:
            if any(each.spec.armour and each.spec.armour.stops(self.type) for each in equipped(victim)):
                self.armour_notes.append(say(THROUGH))
        elif soaked := armour.soak(victim, self.type, damage, self.combat.wear_per_hit):
            self.armour_notes.append(say(SOAKED, armour=soaked.piece.label, amount=soaked.amount))
            if soaked.broke:
                self.armour_notes.append(say(BROKEN, armour=soaked.piece.label))
            damage -= soaked.amount
        damage, notes = softened(victim, damage)
        self.armour_notes += notes
        return damage


def attack(
    attacker: Sheet,
    defender: Sheet,
    arm: Arm,
    moment: Moment,
    difficulty: str | None = None,
    modifiers: Sequence[tuple[str, int]] = (),
    comment: str = "",
) -> Outcome:
    """Rolls the attack, the defence and then any damage. `comment` is ready to stand in the result."""
    rules, weapon = attacker.rules, arm.weapon
    if arm.rounds_left == 0:
        raise Refusal(f"{arm.label} is empty. Reload it, or attack with something else.")
    accuracy = [("accuracy", weapon.accuracy)] if weapon.accuracy else []
    skill = weapon.skill or rules.need(ContestedCombat).attack_skill
    made = _ContestedAttack(
        attacker, defender, arm, prepare(attacker, skill, difficulty, [*accuracy, *modifiers])
    )
    blow, landed = made.resolve(moment)

    shot, defence, outcome = made.shot, made.defence, blow.clash.outcome
    names = {"name": attacker.name, "target": defender.name, "weapon": arm.label, "comment": comment}
    rolls = {
        "skill": made.attempt.title,
        "roll": shot.text,
        "defence": made.parry.title,
        "defence_roll": defence.text,
    }
    # Always announce the attacker's own modifiers, since only the other players can check them.
    claims = [label_of(difficulty).lower()] if difficulty else []
    claims += [f"{cause} {amount:+}".lstrip() for cause, amount in modifiers]
    dice = f"{shot.brief} ({', '.join(claims)})" if claims else shot.brief
    notes = [rules.say(ATTACK, **names, **rolls, dice=dice, defence_dice=defence.brief)]
    facts: dict[str, int | str] = {"defender": defender.id, "defence_die": defence.die, "outcome": outcome}
    if landed:
        notes += [rules.say(HIT, damage=blow.damage, type=made.type.replace("_", " ")), *made.armour_notes]
        notes.append(rules.say(TAKES, name=defender.name, amount=landed.taken, pool=landed.state))
        facts |= {"damage": blow.damage, "absorbed": blow.damage - landed.taken, "taken": landed.taken}
    else:
        phrase = {"misfire": MISFIRE, "miss": MISS, "deadlock": DEADLOCK}[outcome]
        notes.append(rules.say(phrase, weapon=arm.label))
    notes += aftermath(attacker, defender, weapon.effect if landed else None, moment)
    if arm.item and weapon.capacity and outcome != "misfire":
        arm.item.shots_fired += 1
        if arm.item.shots_fired == weapon.capacity:
            notes.append(rules.say(EMPTY, weapon=arm.label))
    return Outcome(". ".join(notes), shot, facts)


def escape(arena: Arena, sheet: Sheet) -> Outcome:
    rules, dice = arena.rules, arena.moment.dice
    key = rules.need(ContestedCombat).escape
    pursuits = [(each, prepare(each, key)) for each in arena.opponents(sheet)]
    pursuer, pursuit = max(pursuits, key=lambda pair: pair[1].target + (pair[1].bonus or 0))
    attempt = prepare(sheet, key)

    met = oppose(attempt, pursuit, dice)
    run, chase, away = met.first, met.second, met.winner is met.first
    if away:
        arena.fight.fighters[sheet.id].out = ESCAPED
    rolls = {"skill": attempt.title, "roll": run.text, "pursuit_roll": chase.text}
    notes = [
        rules.say(ESCAPE, name=sheet.name, pursuer=pursuer.name, **rolls),
        rules.say(GETS_AWAY if away else CAUGHT, name=sheet.name),
    ]
    return Outcome(". ".join(notes), run, {"outcome": "escaped" if away else "caught", "pursuer": pursuer.id})
