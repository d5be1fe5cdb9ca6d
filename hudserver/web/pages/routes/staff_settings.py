"""A community's settings. The form is made from the settings themselves, so none can be left off it."""

from dataclasses import dataclass
from typing import Any

import msgspec
from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.rules.names import label_of
from hudserver.services import roll_retention
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.hosting import communities
from hudserver.services.settings import OPTIONAL_SETTINGS, ROLL_UNDER_SETTINGS, Settings, changed
from hudserver.text import counted
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import by_label, typed, whole_number

blueprint = Pages("staff_settings")
tab(44, "Settings", "staff_settings_pages.show_settings", Role.ADMIN)

# By heading, then by setting: its label and a hint.
_WORDS = {
    "Characters": {
        "approval": ("New characters wait for a GM", ""),
        "max_characters": ("Characters for each player", "Retired and dead ones do not count."),
        "new_characters_per_month": ("New characters in 30 days", "For each player, retired ones included."),
        "keep_starting_goods": (
            "Later characters keep their starting money and gear",
            "They can spend it but not pass it on, so that nobody makes characters to strip them.",
        ),
        "keep_surplus": ("Carry experience over to the next level", "Otherwise what is left over is lost."),
    },
    "GMs": {
        "award_cap": ("Largest award", "For each character. 0 is no cap."),
        "daily_award_cap": ("Most that a GM awards in a day", "0 is no cap."),
        "staff_favour_self": ("GMs may favour their own characters", ""),
        "pay": (
            "Pay without a GM",
            "For time in character, stipends and scheduled events. Adds the Pay page.",
        ),
    },
    "Dice and time": {
        "criticals": ("Criticals on percentile tests", ""),
        "pass_on_equal": ("A die equal to the target succeeds", ""),
        "roll_days": ("Days to keep rolls", "Older rolls are deleted. Changes to sheets are kept for good."),
        "time_zone": ("Time zone", "Where days and weeks begin, such as Europe/London."),
    },
    "HUDs": {
        "channel": ("Chat channel for typed commands", ""),
        "speech_channel": ("Chat channel for speech", "Said under the character's name. 0 switches it off."),
        "heartbeat_seconds": ("Seconds between an idle HUD's checks", ""),
        "hud_source": ("Where players get the HUD", "Your own words, or a map link. The home page shows it."),
        "least_hud_version": ("Oldest HUD version", "Older HUDs are told to get the new one."),
        "shared_secret": ("HUDs with the shared secret work", "With No, only those linked at a gate do."),
        "moved_to": ("New server's address", "Every worn HUD follows it. Leave it empty unless you move."),
    },
}
_YES_NO = {"yes": True, "no": False}


@dataclass(frozen=True)
class _Field:
    name: str
    heading: str
    label: str
    hint: str
    type: str
    options: list[tuple[str, str]]


class _RollsWouldGo(Refusal):
    def __init__(self, rolls: int, days: int) -> None:
        super().__init__(
            f"Nothing is saved yet. Keeping rolls for {counted(days, 'day')} deletes "
            f"{counted(rolls, 'older roll')} for good. To go ahead, tick the box and save again."
        )
        self.rolls, self.days = rolls, days


def _field(name: str, about: dict[str, Any]) -> _Field:
    heading = next((heading for heading, words in _WORDS.items() if name in words), "More")
    label, hint = _WORDS.get(heading, {}).get(name, (label_of(name), ""))
    kind = next(each for each in about.get("anyOf", [about]) if each.get("type") != "null")
    choices = _YES_NO if kind.get("type") == "boolean" else kind.get("enum", ())
    unset = [("", "As the ruleset says")] if choices and "anyOf" in about else []
    options = unset + [(each, label_of(each)) for each in choices]
    return _Field(name, heading, label, hint, kind.get("type", ""), options)


_FIELDS = [_field(*each) for each in msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"].items()]


@blueprint.get("/c/<community>/settings")
def show_settings(community: str) -> Response:
    def form(game: Game) -> dict[str, object]:
        settings = communities.show(game).settings
        used = {name for mechanic in game.rules.mechanics for name in mechanic.optional_settings()}
        if any(test.rolls_under for test in game.rules.spec.tests.values()):
            used.update(ROLL_UNDER_SETTINGS)
        fields = [each for each in _FIELDS if each.name in used or each.name not in OPTIONAL_SETTINGS]
        return {"fields": fields, "values": {f.name: _text(getattr(settings, f.name)) for f in _FIELDS}}

    return show(community, "staff/settings.html", form)


@blueprint.post("/c/<community>/settings")
def save_settings(community: str) -> ResponseReturnValue:
    def save(game: Game) -> str:
        before = communities.show(game).settings
        # Only what this admin touched, so that an old page does not take back another's change.
        touched = [
            f for f in _FIELDS if request.form.get(f.name) not in (None, request.form.get(f"was.{f.name}"))
        ]
        changes, problems = _read(touched)
        try:
            days = changed(before, changes).roll_days
            lost = roll_retention.rolls_lost(game, days)
            after = communities.change_settings(game, changes)
        except Refusal as refusal:
            if not refusal.problems:
                raise
            problems |= {name.removeprefix("settings."): text for name, text in refusal.problems.items()}
        if problems:
            raise by_label(problems, {each.name: each.label for each in _FIELDS})
        if lost and typed("delete_rolls_after") != str(days):
            raise _RollsWouldGo(lost, days)
        return "Nothing was changed." if after == before else "The settings are saved."

    then = url_for(".show_settings", community=community)
    return submit(community, save, then=then, again=lambda: show_settings(community))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _read(fields: list[_Field]) -> tuple[dict[str, object], dict[str, str]]:
    """The values that can be read, and what is wrong with the others."""
    values: dict[str, object] = {}
    problems: dict[str, str] = {}
    for field in fields:
        try:
            values[field.name] = _value(field)
        except Refusal as refusal:
            problems |= refusal.problems
    return values, problems


def _value(field: _Field) -> object:
    text = typed(field.name).strip()
    if text and field.type == "integer":
        return whole_number(text, "This", field.name)
    return _YES_NO.get(text, text or None) if field.type == "boolean" else text or None
