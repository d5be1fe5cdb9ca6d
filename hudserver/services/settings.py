"""What a community's admins can switch. docs/operators/running.md describes each setting."""

import re
from collections.abc import Mapping
from typing import Annotated, Any
from zoneinfo import available_timezones

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.names import key_of
from hudserver.rules.schema import Bounds, Reader
from hudserver.rules.spec import Criticals, RuleSettings

Address = Annotated[str, Bounds(maximum=200)]


# Shown only in a game that reads them: the first two with a roll-under test, and the rest with a mechanic.
ROLL_UNDER_SETTINGS = ("criticals", "pass_on_equal")
OPTIONAL_SETTINGS = (*ROLL_UNDER_SETTINGS, "keep_surplus", "keep_starting_goods")


class Settings(msgspec.Struct, omit_defaults=True, kw_only=True):
    # None leaves the choice to the ruleset.
    criticals: Criticals | None = None
    pass_on_equal: bool | None = None
    keep_surplus: bool | None = None

    # 0 is no cap.
    award_cap: Annotated[int, Bounds(0, 100_000)] = 0
    daily_award_cap: Annotated[int, Bounds(0, 1_000_000_000)] = 0
    hud_source: Annotated[str, Bounds(maximum=200)] = ""
    least_hud_version: Annotated[int, Bounds(0, 1_000_000)] = 0
    channel: Annotated[int, Bounds(1, 2_147_483_646)] = 11
    # 0 switches it off.
    speech_channel: Annotated[int, Bounds(0, 2_147_483_646)] = 2
    heartbeat_seconds: Annotated[int, Bounds(30, 3600)] = 120
    moved_to: Address = ""
    roll_days: Annotated[int, Bounds(1, 3650)] = 90
    time_zone: Annotated[str, Bounds(maximum=64)] = "America/Los_Angeles"
    staff_favour_self: bool = False
    approval: bool = False
    max_characters: Annotated[int, Bounds(1, 50)] = 3
    new_characters_per_month: Annotated[int, Bounds(1, 200)] = 5
    keep_starting_goods: bool = True
    pay: bool = False
    shared_secret: bool = True

    @property
    def speaking_channel(self) -> int:
        """Commands keep their channel where a community has moved them to the one for speech."""
        return 0 if self.speech_channel == self.channel else self.speech_channel

    def rulings(self) -> dict[str, Any]:
        chosen = {name: getattr(self, name) for name in RuleSettings.__struct_fields__}
        return {name: value for name, value in chosen.items() if value is not None}


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """The settings with these changes. None puts one back to its default."""
    wanted = msgspec.to_builtins(settings) | {key_of(name): value for name, value in changes.items()}
    known = Settings.__struct_fields__
    reader = Reader({})
    result: Settings | None = reader.read(
        Settings,
        {name: value for name, value in wanted.items() if value is not None or name not in known},
        "",
    )
    if result is None:
        result = settings
    faulty = {each.key for each in reader.mistakes}
    if result.moved_to and not re.fullmatch(r"https?://[!-~]+", result.moved_to):
        reader.note("moved_to", "Give the new server's address, such as https://hud.example.org.")
    if result.time_zone != settings.time_zone and result.time_zone not in available_timezones():
        reader.note("time_zone", "Give a zone's name, such as America/Los_Angeles or Europe/London.")
    if (
        faulty.isdisjoint(("channel", "speech_channel"))
        and settings.speech_channel != result.speech_channel == result.channel
    ):
        reader.note("speech_channel", "Typed commands use that channel. Choose another, or 0 for none.")
    if reader.mistakes:
        raise Refusal(
            " ".join(map(str, reader.mistakes[:5])),
            field=f"settings.{reader.mistakes[0].key}",
            problems={f"settings.{each.key}": each.problem for each in reader.mistakes},
        )
    return result
