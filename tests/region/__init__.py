"""A small Second Life or OpenSim region that runs the shipped LSL, on a virtual clock.

    region = Region(unix_time=time.time)
    ann = region.avatar("Ann Resident", position=(128, 128, 20))
    hud = ann.wear(script("hud.lsl", SERVER_URL=url, HUD_SECRET=secret), boxes=7)
    hud.click("Tech")
    assert "Tech" in ann.heard[-1]

Importing this package skips the test module where lummao is missing, or fails it if CI is set. Whatever the
platform would refuse, cut or throttle raises `PlatformError` from the action that led to it.

Region(platform=SECOND_LIFE, transport=over_socket, start_unix=None, unix_time=None)
    platform      SECOND_LIFE or OPENSIM; PLATFORMS holds both, for parametrising
    transport     Request -> Response. By default real sockets, to loopback only; or `over_wsgi(app)`
    start_unix    where the virtual calendar starts; by default the real time
    unix_time     a callable for llGetUnixTime to follow instead. Pass the server's clock: an action takes
                  about four virtual seconds, and the server refuses a time that is 300 seconds off
    .avatar(name, position=..., key=...)
    .run(seconds)       let time pass. Every action below already does, until the scripts are quiet
    .at_once()          `with` block in which actions take no time
    .requests           every Request sent: .url .headers .body .form .at_seconds
    .inject(*faults)    one for each coming request: Drop(), Cut(), Status(503), Delay(10), or None
    .outage             a fault for every request, until set back to None
    .said               every Chat on any channel
    .scripts_allowed    False makes it no-script land
    .name               on OpenSim, no request leaves a region whose name is not ASCII
    .most_script_bytes  the limit on a script's code and data together
    .measure_every_call True estimates a new script's memory at every call, not just the heavy ones
    .now_seconds, .unix_time()

Avatar
    .key .name .position .group
    .wear(source, boxes=1, point=HUD_POINT), .rez(source, boxes=1) -> Thing. BODY_POINT is for a titler
    .type(channel, text)    chat, as in `/11 roll tech`
    .dialog                 the newest open Dialog or None: .message, .labels (reading order), .is_text_box
    .dialogs                all of them, oldest first. An object's new dialog replaces its last
    .pick(label), .answer(text), .ignore()      `pick` turns pages by itself; the first two take `dialog=`
    .heard                  the text of all that reached the avatar, public or private
    .chat                   the same as Chat records: .text .kind ("say", "owner" ...) .speaker .name .shown
    .permission_questions   from objects that a script has rezzed; each has .answer(granted)
    .urls, .received        (message, address) pairs offered; (giver, inventory name) pairs given
    .teleport(position=None, new_region=True)   a new region loses replies under way, but keeps the people

Thing
    .click(label), .touch(by=None, link=root), .bump(by)
    .link_messages, .phantom
    .hover_text, .labels (left to right), .overlapping_labels, .prims, .inventory, .listens, .group
    .put(name, kind=, next_owner_can_modify=, copyable=)    adds to its contents, or replaces an item
    .detach(), .attach(), .add(), .drop(), .reset(), .replace_script(source), .give_to(avatar), .link(boxes)
    .next_owner_can_modify, .next_owner_can_read_script, .peak_data_bytes

A script that calls a function not modelled yet fails by name: add it to the matching `*_calls.py`.
"""

import os

import pytest

try:
    import lummao  # noqa: F401
except ImportError as error:
    if os.environ.get("CI"):
        raise
    pytest.skip(f"running LSL needs lummao, which is built for x86-64 only: {error}", allow_module_level=True)

from tests.region.avatar import Avatar, Dialog
from tests.region.limits import OPENSIM, PLATFORMS, SECOND_LIFE, Platform, PlatformError
from tests.region.network import Cut, Delay, Drop, Request, Response, Status, over_socket, over_wsgi
from tests.region.source import LSL_FOLDER, lint, script
from tests.region.thing import BODY_POINT, HUD_POINT, RIGHT_HAND, Thing
from tests.region.world import Chat, Region

__all__ = [
    "BODY_POINT",
    "HUD_POINT",
    "LSL_FOLDER",
    "OPENSIM",
    "PLATFORMS",
    "RIGHT_HAND",
    "SECOND_LIFE",
    "Avatar",
    "Chat",
    "Cut",
    "Delay",
    "Dialog",
    "Drop",
    "Platform",
    "PlatformError",
    "Region",
    "Request",
    "Response",
    "Status",
    "Thing",
    "lint",
    "over_socket",
    "over_wsgi",
    "script",
]
