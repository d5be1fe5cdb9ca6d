"""LSL functions for the script's own object and for the avatars around it."""

import re

from lummao import Key, Vector

from tests.region.limits import NULL_KEY, SECOND_LIFE, require, require_bytes

LINK_SET, LINK_ALL_OTHERS, LINK_ALL_CHILDREN, LINK_THIS = -1, -2, -3, -4
MASK_NEXT, PERM_ALL, PERM_MODIFY, PERM_COPY = 4, 0x7FFFFFFF, 0x4000, 0x8000
OBJECT_NAME, OBJECT_POS, OBJECT_GROUP, OBJECT_ATTACHED_POINT = 1, 3, 7, 19
INVENTORY_ALL = -1
PRIM_LINK_TARGET = 34
# Each rule's number, and the Prim field that each of its values goes to.
PRIM_RULES = {
    7: ("size",),
    17: (None, "texture", None, None, None),
    18: (None, "colour", "alpha"),
    26: ("text", "text_colour", "text_alpha"),
    29: ("rotation",),
    33: ("position",),
}


def permissions(mask, next_owner_can_modify):
    return PERM_ALL if mask != MASK_NEXT or next_owner_can_modify else PERM_ALL & ~PERM_MODIFY


class ObjectCalls:
    def llGetOwner(self):
        return Key(self.thing.owner.key)

    def llGetKey(self):
        return Key(self.thing.key)

    def llGetOwnerKey(self, key):
        return Key(next((thing.owner.key for thing in self.region.things if thing.key == key), key))

    def llGetAttached(self):
        return self.thing.point

    def llGetPos(self):
        # The root of an attachment reports its wearer's place.
        return Vector(tuple(map(float, self.thing.position)))

    def llGetObjectName(self):
        return self.thing.name

    def llSetObjectName(self, name):
        if self.platform is SECOND_LIFE:
            name = re.sub(rb"[^ -{}~]", b"?", name.encode())[:63].decode()
        self.thing.name = name

    def llGetRegionName(self):
        return self.region.name

    def llGetScriptName(self):
        return "script"

    def llGetNumberOfPrims(self):
        return len(self.thing.prims)

    def llGetLinkNumber(self):
        return self.thing.root_link

    def llGetObjectPermMask(self, mask):
        return permissions(mask, self.thing.next_owner_can_modify)

    def llGetInventoryPermMask(self, name, mask):
        if name == self.llGetScriptName():
            return permissions(mask, self.thing.next_owner_can_read_script)
        item = self.contained(name)
        return permissions(mask, item.next_owner_can_modify) & ~(0 if item.copyable else PERM_COPY)

    def contained(self, name):
        require(name in self.thing.inventory, f"no inventory item is named {name!r}")
        return self.thing.inventory[name]

    def names_of(self, kind):
        return sorted(
            name for name, item in self.thing.inventory.items() if kind in (item.kind, INVENTORY_ALL)
        )

    def llGetInventoryNumber(self, kind):
        return len(self.names_of(kind))

    def llGetInventoryName(self, kind, index):
        names = self.names_of(kind)
        return names[index] if 0 <= index < len(names) else ""

    async def llGiveInventoryList(self, avatar, _folder, names):
        for name in names:
            require(self.contained(name).copyable, f"{name!r} cannot be copied into a folder")
            self.region.avatars[avatar].received.append((self.thing, name))
        await self.sleep(3)

    def llSameGroup(self, avatar):
        return int(self.region.avatars[avatar].group == self.thing.group)

    def llGetAgentList(self, _scope, _options):
        # In no useful order, as on the grid.
        return [Key(key) for key in sorted(self.region.avatars)[:100]]

    def llGetObjectDetails(self, key, wanted):
        things = (thing for thing in self.region.things if thing.key == key and thing.in_world)
        found = self.region.avatars.get(key) or next(things, None)
        if found is None or key == NULL_KEY:
            return []
        is_avatar = key in self.region.avatars
        details = {
            OBJECT_NAME: found.name,
            OBJECT_POS: Vector(tuple(map(float, found.position))),
            OBJECT_GROUP: Key(NULL_KEY if is_avatar else found.group),
            OBJECT_ATTACHED_POINT: 0 if is_avatar else found.point,
        }
        return [details[detail] for detail in wanted]

    def llSetText(self, text, colour, alpha):
        self.llSetLinkPrimitiveParamsFast(LINK_THIS, [26, text, colour, alpha])

    def llSetLinkAlpha(self, link, alpha, _face):
        self.set_field(link, "alpha", alpha)

    def linked(self, link):
        prims = self.thing.prims
        if link == LINK_SET:
            return prims
        if link in (LINK_ALL_OTHERS, LINK_ALL_CHILDREN):
            return prims[1:]
        if link in (LINK_THIS, self.thing.root_link):
            return prims[:1]
        require(2 <= link <= len(prims), f"there is no link {link}")
        return [prims[link - 1]]

    def llSetLinkPrimitiveParamsFast(self, link, rules):
        rules = list(rules)
        while rules:
            rule = rules.pop(0)
            if rule == PRIM_LINK_TARGET:
                link = rules.pop(0)
                continue
            require(rule in PRIM_RULES, f"the test region does not model prim rule {rule}")
            require(len(rules) >= len(PRIM_RULES[rule]), f"prim rule {rule} is short of values")
            for field in PRIM_RULES[rule]:
                self.set_field(link, field, rules.pop(0))

    def set_field(self, link, field, value):
        if field is None:
            return
        if field == "text":
            require_bytes("hover text", value, 254)
        if field == "size":
            require(all(0.00999 <= side <= 64 for side in value), f"a prim cannot be {value} in size")
        for prim in self.linked(link):
            require(isinstance(value, type(getattr(prim, field))), f"{value!r} is the wrong type for {field}")
            setattr(prim, field, value)
            prim.updates += 1
