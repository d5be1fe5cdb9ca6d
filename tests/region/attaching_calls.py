"""LSL functions for rezzing an object, and for attaching it until its wearer logs out."""

from dataclasses import dataclass

from lummao import Key

from tests.region.limits import SECOND_LIFE, require

PERMISSION_ATTACH = 0x20
CHANGED_OWNER = 0x80
XP_ERROR_NOT_PERMITTED_LAND = 17
_IDLE = "default { timer() { return; } }"


@dataclass
class PermissionQuestion:
    script: object
    avatar: object
    permissions: int

    def answer(self, granted):
        self.avatar.permission_questions.remove(self)
        self.script.permissions, self.script.granter = self.permissions * granted, self.avatar
        self.script.post("run_time_permissions", self.script.permissions)
        self.avatar.region.settle()


class AttachingCalls:
    def ask_permission(self, avatar, permissions):
        asked = self.region.avatars[avatar]
        asked.permission_questions.append(PermissionQuestion(self, asked, permissions))

    async def llRezObject(self, name, _position, _velocity, _rotation, parameter):
        item = self.contained(name)
        require(item.copyable, f"rezzing {name!r} would use it up")
        self.region.after(0.1, self.rez, name, item, parameter)
        await self.sleep(0.1)

    def rez(self, name, item, parameter):
        with self.region.at_once():
            made = self.thing.owner.rez(_IDLE)
            made.name, made.place, made.last_point = name, self.thing.position, item.point
            made.start_parameter = parameter
            made.replace_script(item.scripts[0])
        made.other_scripts = [type(self)(made, source) for source in item.scripts[1:]]
        made.post("on_rez", parameter)
        self.region.stir()

    def llRequestExperiencePermissions(self, avatar, _name):
        require(self.platform is SECOND_LIFE, "OpenSim has no Experiences")
        if self.region.allows_experience:
            self.permissions, self.granter = PERMISSION_ATTACH, self.region.avatars[avatar]
            self.post("experience_permissions", avatar)
        else:
            self.post("experience_permissions_denied", avatar, XP_ERROR_NOT_PERMITTED_LAND)

    def llAttachToAvatarTemp(self, point):
        require(self.permissions & PERMISSION_ATTACH, "llAttachToAvatarTemp without permission")
        thing = self.thing
        thing.owner, thing.point = self.granter, point or thing.last_point
        thing.post("changed", CHANGED_OWNER)
        thing.post("attach", Key(thing.owner.key))

    def llDie(self):
        require(not self.thing.point, "llDie does nothing in an attachment")
        self.thing.in_world = False
