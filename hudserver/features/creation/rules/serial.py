"""Serial numbers, such as AGFF64-3239."""

from typing import Annotated

from hudserver.dice.source import Dice
from hudserver.features.factions.rules import Factions
from hudserver.rules.fields import Spec
from hudserver.rules.names import fold, key_of
from hudserver.rules.schema import Bounds, Key
from hudserver.rules.sheet import Sheet

Code = Annotated[str, Bounds(1, 4)]


class Serial(Spec):
    """Faction code, gender letter, race initial, two digits of the birth year, a hyphen, random digits."""

    freelance: Code = "FL"
    genders: dict[Key, Code] = {}
    unknown: Code = "X"
    digits: Annotated[int, Bounds(3, 6)] = 4

    def draw(self, sheet: Sheet, dice: Dice) -> str:
        profile, factions = sheet.character.profile, sheet.rules.find(Factions)
        faction = factions.list.get(profile.get("faction", "")) if factions else None
        code = (faction.code or profile["faction"][:2]) if faction else self.freelance
        gender = self.genders.get(key_of(profile.get("gender", "")), self.unknown)
        race = fold(profile.get("race", ""))[:1] or self.unknown
        year = profile.get("birth_year", "")[-2:].zfill(2)
        number = dice.roll(10**self.digits) % 10**self.digits
        return f"{code}{gender}{race}{year}-{number:0{self.digits}}".upper()
