"""What a catalogue entry may say."""

from typing import Annotated

from hudserver.errors import Refusal
from hudserver.rules.fields import (
    Amount,
    EffectKey,
    Label,
    Modifiers,
    OwnDice,
    PoolKey,
    Price,
    Spec,
    ValueKey,
)
from hudserver.rules.lengths import LONGEST_SECONDS, Length
from hudserver.rules.schema import Bounds, Key, Ref

DamageType = Annotated[str, Ref("damage_types")]


class Weapon(Spec):
    """A capacity of 0 means that rounds are not counted. `ammo_price` buys one reload."""

    damage: OwnDice
    type: DamageType | None = None
    skill: ValueKey | None = None
    accuracy: int = 0
    piercing: bool = False
    capacity: Amount = 0
    ammo_price: Price = {}
    # Given to whoever it hits.
    effect: EffectKey | None = None


class Armour(Spec):
    """Stops `flat` points or `percent` of a hit. A durability of 0 means that it never wears.

    Without a `type`, it stops every kind of damage.
    """

    type: DamageType | None = None
    flat: Amount = 0
    percent: Annotated[int, Bounds(0, 100)] = 0
    durability: Amount = 0

    def stops(self, damage_type: str | None) -> bool:
        """Damage of no particular kind is stopped by any armour."""
        return self.type is None or damage_type in (None, self.type)


class Boost(Spec):
    """What using an item adds for a while. `lasts` takes the place of `seconds`."""

    modifiers: Modifiers
    seconds: Annotated[int, Bounds(1, LONGEST_SECONDS)] = 0
    lasts: Label = ""

    def __post_init__(self) -> None:
        if not self.length:
            raise Refusal("This is required, unless the boost lasts a length such as 1h.", field="seconds")

    @property
    def length(self) -> Length:
        return Length.parse(self.lasts, "lasts") if self.lasts else Length(self.seconds)


class ItemSpec(Spec):
    """An item without a price is not for sale. `modifiers` count while it is equipped.

    Of the items that share a `place`, one can be equipped at a time.
    """

    label: Label = ""
    text: str = ""
    category: Label = "Gear"
    house: bool = False
    price: Price | None = None
    requires: dict[ValueKey, int] = {}
    modifiers: Modifiers = {}
    weapon: Weapon | None = None
    armour: Armour | None = None
    implant: bool = False
    install_price: Price | None = None
    place: Key | None = None
    restores: dict[PoolKey, OwnDice] = {}
    boost: Boost | None = None
    weight: Amount = 0
    tags: list[Key] = []
    effect: EffectKey | None = None
    cures: Annotated[list[EffectKey], Bounds(maximum=20)] = []

    @property
    def equippable(self) -> bool:
        """Each such item is kept singly, because it has a state of its own. Others stack."""
        return bool(self.weapon or self.armour or self.implant or self.modifiers)

    @property
    def usable(self) -> bool:
        return bool(self.restores or self.boost or self.effect or self.cures)

    @property
    def augments(self) -> bool:
        """An implant that changes numbers. Any other implant is cosmetic."""
        return self.implant and bool(self.weapon or self.armour or any(self.modifiers.values()))
