"""What other features ask about factions."""

from hudserver.features.factions.service.directory import (
    FactionRecord,
    Membership,
    every,
    find,
    members,
    membership,
    need,
)

__all__ = ["FactionRecord", "Membership", "every", "find", "members", "membership", "need"]
