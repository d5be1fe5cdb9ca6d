"""What other features ask about factions."""

from hudserver.features.factions.service.directory import (
    FactionRecord,
    Membership,
    before_widening,
    every,
    find,
    members,
    membership,
    need,
)

__all__ = ["FactionRecord", "Membership", "before_widening", "every", "find", "members", "membership", "need"]
