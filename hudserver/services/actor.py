"""Who is asking."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum


class Role(IntEnum):
    """Each role can do all that those before it can. The operator runs the server and needs no avatar."""

    PLAYER = 0
    INSPIRED = 1
    GM = 2
    ADMIN = 3
    OPERATOR = 4

    @property
    def label(self) -> str:
        return "GM" if self is Role.GM else self.name.lower()


GRANTABLE = {"admin": Role.ADMIN, "gm": Role.GM, "inspired": Role.INSPIRED}


@dataclass(frozen=True, slots=True)
class Actor:
    """An avatar's role counts only if `holds_key` accepts its personal key. A token just has a `role`.

    A community's API token has a `token_id`, works `only_in` that community, and may be `read_only`.
    """

    avatar: str | None = None
    holds_key: Callable[[str], bool] = lambda _: False
    role: Role = Role.PLAYER
    name: str = "A visitor"
    only_in: str | None = None
    read_only: bool = False
    token_id: str | None = None


OPERATOR = Actor(role=Role.OPERATOR, name="The operator")
VISITOR = Actor()
