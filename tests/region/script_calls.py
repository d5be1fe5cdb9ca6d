"""LSL functions for time, resets, permissions and linkset data."""

from lummao import Key

from tests.region.limits import require

PERMISSION_TAKE_CONTROLS = 4
DATA_OK, DATA_PROTECTED, DATA_NOT_FOUND = 0, 3, 4


class Reset(Exception):
    """Unwinds the running event."""


class ScriptCalls:
    def llResetScript(self):
        raise Reset

    async def llSleep(self, seconds):
        await self.sleep(seconds)

    def llGetUnixTime(self):
        return int(self.region.unix_time())

    def llGetTime(self):
        return float(self.region.now_seconds - self.started_seconds)

    def llResetTime(self):
        self.started_seconds = self.region.now_seconds

    def llGetAndResetTime(self):
        elapsed = self.llGetTime()
        self.llResetTime()
        return elapsed

    def llSetTimerEvent(self, seconds):
        self.timer, self.timer_seconds = object(), seconds
        if seconds > 0:
            self.region.after(seconds, self.tick, self.timer)

    def tick(self, timer):
        if timer is self.timer:
            self.post("timer")
            self.region.after(
                self.timer_seconds if self.running else max(self.timer_seconds, 1), self.tick, timer
            )

    def llGetStartParameter(self):
        return self.thing.start_parameter

    def llGenerateKey(self):
        return Key(self.region.new_key())

    def llRequestPermissions(self, avatar, permissions):
        if not (self.thing.point and avatar == self.thing.owner.key):
            require(permissions != PERMISSION_TAKE_CONTROLS, "only a wearer grants controls unasked")
            self.ask_permission(avatar, permissions)
            return
        self.permissions = permissions
        self.post("run_time_permissions", permissions)

    def llTakeControls(self, controls, accept, pass_on):
        require(self.permissions & PERMISSION_TAKE_CONTROLS, "llTakeControls without permission")
        require(pass_on, "llTakeControls would take a key away from the wearer")
        self.holds_controls = bool(controls and accept)

    def llLinksetDataWriteProtected(self, name, value, password):
        data = self.thing.linkset_data
        if not value:
            return self.llLinksetDataDeleteProtected(name, password)
        if name in data and data[name][1] != password:
            return DATA_PROTECTED
        data[name] = (value, password)
        size = sum(len((key + text).encode()) + 32 * bool(lock) for key, (text, lock) in data.items())
        require(size <= self.platform.linkset_data_bytes, "linkset data is full")
        return DATA_OK

    def llLinksetDataReadProtected(self, name, password):
        value, lock = self.thing.linkset_data.get(name, ("", ""))
        return value if lock == password else ""

    def llLinksetDataDeleteProtected(self, name, password):
        data = self.thing.linkset_data
        if name not in data:
            return DATA_NOT_FOUND
        if data[name][1] != password:
            return DATA_PROTECTED
        del data[name]
        return DATA_OK

    def llLinksetDataWrite(self, name, value):
        return self.llLinksetDataWriteProtected(name, value, "")

    def llLinksetDataRead(self, name):
        return self.llLinksetDataReadProtected(name, "")

    def llLinksetDataReset(self):
        self.thing.linkset_data.clear()
