"""What other features need in order to give effects and to obey them."""

from hudserver.features.effects.rules.bearing import (
    after_attacked,
    bar,
    end,
    give,
    guardian_id,
    has,
    protection,
    require_unbarred,
)
from hudserver.features.effects.rules.passing import turn_begins, turn_ends
from hudserver.rules.fields import EffectKey

__all__ = [
    "EffectKey",
    "after_attacked",
    "bar",
    "end",
    "give",
    "guardian_id",
    "has",
    "protection",
    "require_unbarred",
    "turn_begins",
    "turn_ends",
]
