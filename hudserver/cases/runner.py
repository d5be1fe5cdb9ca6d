"""Plays one case through the real commands, and says where it went wrong."""

import hashlib
from collections.abc import Iterator
from typing import Any

import fakeredis
import msgspec

from hudserver.cases.spec import Case, CaseStep, Texts
from hudserver.commands.message import Message
from hudserver.commands.terminal import respond
from hudserver.dice.source import ScriptedDice
from hudserver.errors import HudError, Refusal
from hudserver.rules.inventory import equip_new
from hudserver.rules.toml_file import merged
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID, REVISION, Community, Revision, RevisionRef
from hudserver.services.game import Game
from hudserver.services.server import Server
from hudserver.services.settings import Settings, changed
from hudserver.services.sheets import characters, roster
from hudserver.store.events import Event
from hudserver.store.store import Store

START = 1_800_043_200  # Friday 15 January 2027, noon in Second Life
GM = "GM"
_COMMUNITY = "case"


def failure(case: Case, ruleset_data: dict[str, Any]) -> str | None:
    """Why the case fails, or None where it passes."""
    place = "set-up"
    try:
        table = _Table(case, merged(ruleset_data, case.rules))
        for number, step in enumerate(case.steps, 1):
            place = f"step {number} ({step.do or 'no command'})"
            if problem := next(table.play(step), None):
                return f"{place}: {problem}"
    except HudError as error:
        return f"{place}: {error}"
    return None


class _Table:
    """Everyone in a case is an avatar of that name, in chat range of all the others."""

    def __init__(self, case: Case, data: dict[str, Any]) -> None:
        self.now = START
        self.dice = ScriptedDice()
        self.server = Server(
            Store(fakeredis.FakeRedis(server=fakeredis.FakeServer())), self.dice, lambda: self.now
        )
        names = dict.fromkeys([*case.characters, *(step.by for step in case.steps if step.by), GM])
        self.keys = {name: f"{number:08}-0000-4000-8000-000000000000" for number, name in enumerate(names, 1)}
        self.server.run(_COMMUNITY, OPERATOR, lambda game: self._set_up(game, case, data), founding=True)

    def play(self, step: CaseStep) -> Iterator[str]:
        self.now += step.wait_seconds
        self.dice.load(step.dice)
        lines, events = self._send(step.by or next(iter(self.keys)), step.do) if step.do else ([], [])
        heard = " | ".join(
            " ".join(line[1:]) for line in lines if line[0] in ("say", "tell", "prompt", "status")
        )
        refusal = next((line[1] for line in lines if line[0] == "refused"), "")
        if bool(refusal) != bool(step.refused) or step.refused.casefold() not in refusal.casefold():
            yield f"refused with “{refusal}”" if refusal else f"not refused: “{heard}”"
        yield from (f"“{text}” is not in “{heard}”" for text in _each(step.says) if text not in heard)
        yield from (f"“{text}” is in “{heard}”" for text in _each(step.never_says) if text in heard)
        facts = _facts(events)
        for name, wanted in step.event.items():
            if facts.get(name) != wanted:
                yield f"the event's {name} is {facts.get(name)}, not {wanted}"
        yield from self.server.run(_COMMUNITY, OPERATOR, lambda game: list(_wrong_values(game, step)))
        self.dice.finish()

    def _set_up(self, game: Game, case: Case, data: dict[str, Any]) -> None:
        revision = RevisionRef(1, _COMMUNITY, hashlib.sha256(repr(data).encode()).hexdigest())
        game.tx.put(REVISION, "1", Revision(1, None, data))
        settings = changed(Settings(), case.settings)
        game.tx.put(COMMUNITY, COMMUNITY_ID, Community(_COMMUNITY, "", self.now, revision, settings))
        gm = game.avatar(self.keys[GM])
        gm.role, gm.personal_key = "admin", GM
        for name, given in case.characters.items():
            numbers = {game.rules.need_value(key): n for key, n in given.items() if isinstance(n, int)}
            texts = {key: text for key, text in given.items() if isinstance(text, str)}
            sheet = characters.blank(game.rules, name, self.keys[name], texts.pop("race", None))
            sheet.character.profile |= texts
            for kind in case.items.get(name, ()):
                equip_new(sheet, kind)
            characters.set_totals(sheet, numbers)
            game.record("create", name, about=[characters.admit(game, sheet.character)], visibility="staff")

    def _send(self, name: str, command: str) -> tuple[list[list[str]], list[Event]]:
        """The lines of the reply and of whatever it has the HUD send next, and the command's events."""
        key = self.keys[name]
        near = [other for other in self.keys.values() if other != key]

        def exchange(game: Game) -> tuple[bytes, list[Event]]:
            return respond(game, Message(command, near=near, avatar_name=name, hud_version=1)), game.tx.events

        body, events = self.server.run(_COMMUNITY, Actor(key, lambda _: True), exchange)
        lines = [line.split("\t") for line in body.decode().split("\n")]
        for follow_up in [line[1] for line in lines if line[0] == "more"]:
            lines += self._send(name, follow_up)[0]
        return lines, events


def _each(texts: Texts) -> list[str]:
    return texts if isinstance(texts, list) else [texts] if texts else []


def _facts(events: list[Event]) -> dict[str, object]:
    event = next((event for event in events if event.kind != "time"), None)
    if event is None:
        return {}
    test = msgspec.structs.asdict(event.test) if event.test else {}
    return {"kind": event.kind, "visibility": event.visibility} | test | event.facts


def _wrong_values(game: Game, step: CaseStep) -> Iterator[str]:
    for name, values in step.values.items():
        sheet = roster.find_who(game, name)
        if sheet is None:
            raise Refusal(f"There is no character called {name}.")
        for key, wanted in values.items():
            if (found := sheet.value(sheet.rules.need_value(key))) != wanted:
                yield f"{name}'s {key} is {found}, not {wanted}"
