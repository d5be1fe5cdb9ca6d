"""One running script: its event queue, timer, listens and sleeps."""

import types
from collections import deque

import lummao

from tests.region import memory
from tests.region.attaching_calls import AttachingCalls
from tests.region.chat_calls import ChatCalls
from tests.region.http_calls import HttpCalls
from tests.region.limits import PlatformError, Window, require
from tests.region.object_calls import ObjectCalls
from tests.region.prop_calls import PropCalls
from tests.region.script_calls import Reset, ScriptCalls
from tests.region.source import compiled

MAX_EVENTS = 64
# The calls at which a script holds most data. Measuring at every call would slow the tests tenfold.
MEASURED_CALLS = (
    "llSHA256String",
    "llHTTPRequest",
    "llListSort",
    "llParseStringKeepNulls",
    "llEscapeURL",
    "llGetFreeMemory",
)


class Script(AttachingCalls, ChatCalls, HttpCalls, ObjectCalls, PropCalls, ScriptCalls):
    """Its `ll...` methods are the world's functions, as the LSL calls them."""

    def __init__(self, thing, source):
        self.thing, self.region, self.source = thing, thing.region, source
        self.platform = self.region.platform
        self.code_bytes = memory.code_bytes(source)
        self.server_errors = Window("server errors", 4, 60)
        self.restart()

    def restart(self):
        self.events = deque([("state_entry", (), [])])
        self.handler = None
        self.asleep = False
        self.listens = {}
        self.last_listen = 0
        self.timer = None
        self.timer_seconds = 0
        self.permissions = 0
        self.holds_controls = False
        self.started_seconds = self.region.now_seconds
        self.program = compiled(self.source)()
        calls = self.program.builtin_funcs
        for name in dir(self):
            if name.startswith("ll"):
                calls[name] = getattr(self, name)
        for name in list(calls) if self.region.measure_every_call else MEASURED_CALLS:
            calls[name] = self.measured(calls[name])
        self.region.after(0, self.resume)

    def measured(self, call):
        async def measure_then_call(*arguments):
            size = memory.data_bytes(self.program, arguments)
            self.thing.peak_data_bytes = max(self.thing.peak_data_bytes, size)
            require(
                self.code_bytes + size <= self.region.most_script_bytes,
                f"out of memory: about {self.code_bytes} bytes of code and {size} of data",
            )
            return await call(*arguments)

        return measure_then_call

    def llGetFreeMemory(self):
        return self.platform.script_bytes - self.code_bytes - memory.data_bytes(self.program, ())

    @property
    def running(self):
        return (
            self.thing.in_world
            and (self.thing.script is self or self in self.thing.other_scripts)
            and (self.region.scripts_allowed or self.holds_controls)
        )

    def post(self, event, *arguments, detected=()):
        if not self.running or (event == "timer" and any(queued[0] == "timer" for queued in self.events)):
            return
        require(len(self.events) < MAX_EVENTS, f"the event queue is full, so {event} would be dropped")
        self.events.append((event, arguments, list(detected)))
        self.region.after(0, self.resume)

    @types.coroutine
    def sleep(self, seconds):
        if seconds > 0:
            yield seconds

    def wake(self, handler):
        if handler is self.handler:
            self.asleep = False
            self.resume()

    def resume(self):
        while self.running and not self.asleep and (self.handler or self.events):
            self.handler = self.handler or self.handle(*self.events.popleft())
            try:
                seconds = self.handler.send(None)
            except StopIteration:
                self.handler = None
            except Reset:
                self.restart()
            else:
                self.asleep = True
                self.region.stir(seconds)
                self.region.after(seconds, self.wake, self.handler)

    async def handle(self, event, arguments, detected):
        handler = getattr(self.program, f"e{self.program.current_state}{event}", None)
        if handler is None:
            return
        self.program.detected_stack = detected
        try:
            await handler(*arguments)
        except lummao.StateChangeException as change:
            await self.handle("state_exit", (), [])
            self.program.current_state = change.new_state
            self.listens.clear()
            self.events = deque([("state_entry", (), [])])
        except KeyError as error:
            if str(error.args[0]).startswith("ll"):
                raise PlatformError(f"the test region does not model {error.args[0]}") from None
            raise
