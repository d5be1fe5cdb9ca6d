"""LSL functions for something that stands in the region: sensing, fading and link messages."""

import math

from lummao import DetectedDetails, Key

from tests.region.limits import require

AGENT, STATUS_PHANTOM, MOST_SENSED = 1, 0x10, 32


def detected(avatar):
    return DetectedDetails(Key=Key(avatar.key), Name=avatar.name, Type=AGENT)


class PropCalls:
    sweep = None

    def llSensorRepeat(self, _name, _key, kind, metres, _arc, seconds):
        require(kind == AGENT and 0 < metres <= 96, "the test region senses only avatars, within 96 m")
        self.sweep = sweep = (self.program, object())
        self.region.after(seconds, self.sense, sweep, metres, seconds)

    def llSensorRemove(self):
        self.sweep = None

    def sense(self, sweep, metres, seconds):
        if sweep is not self.sweep or sweep[0] is not self.program:
            return
        apart = {each: math.dist(each.position, self.thing.position) for each in self.region.avatars.values()}
        found = sorted((each for each in apart if apart[each] <= metres), key=apart.get)[:MOST_SENSED]
        if found:
            self.post("sensor", len(found), detected=map(detected, found))
        else:
            self.post("no_sensor")
        self.region.after(seconds, self.sense, sweep, metres, seconds)

    def llMessageLinked(self, _link, number, text, key):
        self.thing.link_messages.append((number, text, str(key)))

    def llGetStatus(self, status):
        return int(status == STATUS_PHANTOM and self.thing.phantom)

    def llSetStatus(self, status, value):
        require(status == STATUS_PHANTOM, f"the test region does not model status {status}")
        self.thing.phantom = bool(value)

    def llGetNumberOfSides(self):
        return 6

    def llGetAlpha(self, _face):
        return self.thing.prims[0].alpha

    def llSetAlpha(self, alpha, _face):
        self.thing.prims[0].alpha = alpha
