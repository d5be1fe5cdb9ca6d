"""An item's modifications. One that is being fitted carries its time, and so goes wherever the item goes."""

from hudserver.rules.character import Item

_DUE = "@"


def fitted(item: Item) -> list[str]:
    return [mod for mod in item.mods if _DUE not in mod]


def under_way(item: Item) -> dict[str, int]:
    """When each unfinished modification will be ready, in Unix seconds."""
    parts = (mod.partition(_DUE) for mod in item.mods)
    return {key: int(due) for key, _, due in parts if due.isdecimal()}


def begin(item: Item, key: str, due: int) -> None:
    item.mods = [*item.mods, f"{key}{_DUE}{due}"]


def finish(item: Item, key: str) -> None:
    item.mods = [key if mod.partition(_DUE)[0] == key else mod for mod in item.mods]
