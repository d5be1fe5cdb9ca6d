"""One action in one community: who acts, under which rules, and what has been loaded and recorded."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from hudserver.dice.formula import BadFormula
from hudserver.dice.source import Dice, WatchedDice
from hudserver.errors import Forbidden, NeedsAvatar, NotFound, Refusal
from hudserver.rules.adapting import adapt
from hudserver.rules.character import Character
from hudserver.rules.checks import TestResult
from hudserver.rules.conditions import apply_consequences, pass_time
from hudserver.rules.mechanic import Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services import event_text, hooks, posting
from hudserver.services.actor import GRANTABLE, Actor, Role
from hudserver.services.calendar import CommunityCalendar
from hudserver.services.codes import new_code
from hudserver.services.differences import Snapshot, differences, snapshot
from hudserver.services.documents import (
    AVATAR,
    CHARACTER,
    COMMUNITY,
    COMMUNITY_ID,
    FIGHT_REVISION,
    NPC_PLAYER,
    Avatar,
    Community,
    OldSecret,
    RevisionRef,
)
from hudserver.services.earshot import NearUnknown
from hudserver.services.notices import Notice, encode_notice
from hudserver.services.rulebooks import openings_of, rules_for
from hudserver.services.settings import Settings
from hudserver.store.events import Event, TestRecord, Visibility
from hudserver.store.log import EventLog
from hudserver.store.transaction import Transaction

DAY_SECONDS = 86_400
# How often each face has come up in public, by "sides:face".
DICE_TALLY = "dice"
MOST_SIDES_TALLIED = 100
# The kinds of event that merely opening a sheet can record.
PASSIVE_KINDS = ("time", "adapted")


class NoCharacter(Refusal):
    def __init__(self) -> None:
        super().__init__("You have no character yet. Touch the HUD and choose Create.")


class Game:
    """Change sheets freely, then `record`: the event takes every change and die since the last one."""

    def __init__(self, tx: Transaction, actor: Actor, now: int, dice: Dice, public_url: str) -> None:
        self.tx = tx
        self.actor = actor
        self.now = now
        self.public_url = public_url
        self.dice = WatchedDice(dice)
        self.moment = Moment(now, self.dice, CommunityCalendar(partial(tx.need, COMMUNITY, COMMUNITY_ID)))
        # The avatars in chat range, or None until the HUD has been asked.
        self.known_near: Sequence[str] | None = ()
        # Messages, each with the avatar that it is for. They are posted at the commit.
        self.notices: list[tuple[str, Notice]] = []
        self.nudged: set[str] = set()
        self.used_staff_powers = False
        # The NPC that a GM is acting as, in place of their own character.
        self.npc: str | None = None
        # Whether that NPC is taking a turn by itself, in which case no avatar is behind what it does.
        self.unprompted = False
        # Set by a caller that answers a suspended avatar itself. Any other use case is refused for them.
        self.handles_suspension = False
        # Set by a caller that runs `follow_up` itself, so that it can announce the resulting events.
        self.follows_up_itself = False
        # The old HUD secret that the request was signed with, if it was.
        self.old_secret: OldSecret | None = None
        self._sheets: dict[str, tuple[Sheet, Snapshot]] = {}
        self._rules: Ruleset | None = None
        self._played_under: RevisionRef | None = None

    @property
    def near(self) -> Sequence[str]:
        """The avatars in chat range. Reading it may start the action again, so read it before any dice."""
        if self.known_near is not None:
            return self.known_near
        if self.dice.rolled or any(each.dice for each in self.tx.events if each.kind not in PASSIVE_KINDS):
            raise RuntimeError("Asking who is near would roll these dice again.")
        raise NearUnknown

    @near.setter
    def near(self, avatars: Sequence[str]) -> None:
        self.known_near = avatars

    @property
    def community(self) -> Community:
        return self.tx.need(COMMUNITY, COMMUNITY_ID)

    @property
    def settings(self) -> Settings:
        return self.community.settings

    @property
    def rules(self) -> Ruleset:
        """The community's rules or, for one who is at a fight, those that it began under."""
        if self._rules is None:
            self._rules = rules_for(self.tx, self._played_under or self.community.revision, self.settings)
        return self._rules

    @property
    def current_rules(self) -> Ruleset:
        return (
            rules_for(self.tx, self.community.revision, self.settings) if self._played_under else self.rules
        )

    def play_under(self, revision: RevisionRef | None) -> None:
        """Sets `rules` to an earlier revision, or with None to the one in force."""
        self._played_under, self._rules = revision, None

    @property
    def log(self) -> EventLog:
        since, pending = self.now - self.settings.roll_days * DAY_SECONDS, self.community.retiming
        return EventLog(self.tx.store, self.tx.keys, rolls_since=max(since, pending.oldest if pending else 0))

    def avatar(self, key: str) -> Avatar:
        """The avatar's record, which is made if this is the first that the community has heard of it."""
        return self.tx.get(AVATAR, key) or self.tx.put(AVATAR, key, Avatar(key))

    @property
    def me(self) -> Avatar:
        if self.actor.avatar is None:
            raise NeedsAvatar("Only an avatar can do this.")
        return self.avatar(self.actor.avatar)

    @property
    def actor_name(self) -> str:
        return self.me.label if self.actor.avatar else self.actor.name

    @property
    def role(self) -> Role:
        if self.actor.avatar is None or self.actor.role is Role.OPERATOR:
            return self.actor.role
        me = self.me
        if (
            me.role
            and me.personal_key
            and not me.suspended(self.now)
            and self.actor.holds_key(me.personal_key)
        ):
            return GRANTABLE[me.role]
        return Role.PLAYER

    def require(self, role: Role) -> None:
        if self.role < role:
            self.require_unsuspended()
            if self.actor.avatar and GRANTABLE.get(self.me.role or "", Role.PLAYER) >= role:
                raise Forbidden(
                    "This HUD is not paired for your role. Choose Pair in the menu and give your code."
                )
            raise Forbidden(f"This needs the {role.label} role.")
        self.used_staff_powers |= role > Role.PLAYER

    def require_unsuspended(self) -> None:
        record = self.tx.get(AVATAR, self.actor.avatar) if self.actor.avatar else None
        if record and (suspension := record.suspended(self.now)):
            raise Forbidden(suspension.told(self.now))

    def owns(self, sheet: Sheet) -> bool:
        return sheet.avatar is not None and sheet.avatar == self.actor.avatar

    def require_impartial(self, sheet: Sheet) -> None:
        """Refuses a staff power over the actor's own character, or over anyone in that character's fight."""
        if self.owns(sheet) and not self.settings.staff_favour_self:
            raise Forbidden(f"{sheet.name} is your own character. Ask another GM.")
        self.require_neutral(sheet)

    def require_neutral(self, sheet: Sheet) -> None:
        """As `require_impartial`, but allows the actor's own character. For powers that only take away."""
        for check in hooks.before_staff_power:
            check(self, sheet)

    def player_of(self, sheet: Sheet) -> str | None:
        """The avatar that is asked to act or answer for a character. An NPC's is the GM who last played it."""
        if sheet.avatar:
            return sheet.avatar
        key = self.tx.get(NPC_PLAYER, sheet.id)
        last = self.tx.get(AVATAR, key) if key else None
        fit = last and GRANTABLE.get(last.role or "", Role.PLAYER) >= Role.GM and not last.suspended(self.now)
        return key if fit else None

    def is_unattended(self, sheet: Sheet) -> bool:
        """Whether there is nobody who could act for a character."""
        player = self.player_of(sheet)
        return player is None or self.avatar(player).suspended(self.now) is not None

    def require_control(self, sheet: Sheet) -> None:
        """A character is played by its avatar, and one without an avatar by any GM."""
        if sheet.avatar is None:
            if not (self.unprompted and sheet.id == self.npc):
                self.require(Role.GM)
        elif not self.owns(sheet):
            raise Forbidden(f"{sheet.name} is not your character.")

    def sheet(self, character_id: str) -> Sheet:
        """A character, with whatever time has done to it applied and recorded."""
        if character_id in self._sheets:
            return self._sheets[character_id][0]
        character = self.tx.get(CHARACTER, character_id)
        if character is None:
            raise NotFound("There is no such character.", field="character")
        begun_under = self.tx.get(FIGHT_REVISION, character.scene) if character.scene else None
        rules = rules_for(self.tx, begun_under, self.settings) if begun_under else self.current_rules
        sheet, revision = Sheet(character, rules), begun_under or self.community.revision
        self._sheets[character_id] = sheet, snapshot(character)
        if character.revision != revision.number:
            self._adapt(sheet, revision)
        self._catch_up(sheet)
        return sheet

    def listed(self, character: Character) -> Sheet:
        """A sheet for a character from `tx.browse`, with the current rules and the passing of time applied.

        It is for showing only: nothing is recorded or saved.
        """
        sheet, revision = Sheet(character, self.current_rules), self.community.revision
        if character.revision != revision.number:
            adapt(sheet, openings_of(self.tx, revision))
        # A formula that fails must not break the whole list. It raises again when its value is read.
        with suppress(BadFormula):
            if pass_time(sheet, self.moment):
                apply_consequences(sheet, self.moment)
        return sheet

    def has_open(self, character_id: str | None) -> bool:
        return character_id in self._sheets

    def sheet_of(self, avatar: str) -> Sheet | None:
        """The character that an avatar is playing."""
        record = self.tx.get(AVATAR, avatar)
        return self.sheet(record.active) if record and record.active else None

    @property
    def playing_id(self) -> str | None:
        return self.npc or self.me.active

    def playing(self) -> Sheet | None:
        """The character that this action is by: the avatar's own, or the NPC that a GM is acting as."""
        return self.sheet(self.playing_id) if self.playing_id else None

    def own_sheet(self) -> Sheet:
        sheet = self.playing()
        if sheet is None:
            raise NoCharacter
        return sheet

    def enrol(self, character: Character) -> Sheet:
        """Adds a new character. The next event records all of it, as its opening balances."""
        character.revision = (self._played_under or self.community.revision).number
        sheet = Sheet(self.tx.add(CHARACTER, character.id, character), self.rules)
        self._sheets[character.id] = sheet, {}
        return sheet

    def record(
        self,
        kind: str,
        text: str,
        *,
        about: Iterable[Sheet] = (),
        visibility: Visibility = "public",
        reason: str = "",
        test: TestResult | None = None,
        facts: Mapping[str, Any] | None = None,
        overheard: bool = False,
    ) -> Event:
        """Files an event, and tells the other players whose characters it changed or is `about`.

        `overheard` is ignored, and is kept for older callers. Those who hear a line in chat are never sent it too.
        """
        actor = None if self.unprompted else self.actor.avatar
        event = Event(new_code(), kind, self.now, actor, text, visibility, reason=reason)
        event.characters = list(dict.fromkeys(sheet.id for sheet in about))
        event.facts = dict(facts or {})
        if self.npc:
            event.facts["npc"] = self.npc
            event_text.mark_npc(event, self.sheet(self.npc).name)
        if test:
            event.facts = test.facts | event.facts
        if test and test.attempt.has_target:
            attempt = test.attempt
            event.test = TestRecord(
                attempt.key, test.die, attempt.target, test.success, test.critical, test.total
            )
        self._file(event, list(self._sheets))
        posting.tell_of(self, event)
        return event

    def notify(
        self,
        avatar: str | None,
        text: str = "",
        *,
        receipt: str = "",
        command: str = "",
        least: Role = Role.PLAYER,
        essential: bool = False,
    ) -> None:
        """Leaves a `Notice` for an avatar's HUD. `command` opens a prompt; `least` is the role to read it."""
        if avatar:
            notice = Notice(new_code(), self.now, text, receipt, command, least, essential=essential)
            posting.from_actor(self, avatar, notice)

    def follow_up(self) -> list[Event]:
        """Has the features record what follows from this action, such as a fight moving on."""
        return [event for hook in hooks.before_commit for event in hook(self)]

    def discard(self) -> None:
        """Takes back everything that this action has done so far."""
        self.tx.discard()
        self._sheets.clear()
        self.dice.rolled.clear()
        self.nudged.clear()
        self.notices.clear()
        self.play_under(None)

    def commit(self) -> None:
        for character_id, (sheet, before) in self._sheets.items():
            if any(differences(character_id, before, snapshot(sheet.character))):
                raise RuntimeError(f"Character {character_id} was changed without an event.")
        for avatar, notice in self.notices:
            if notice.text or notice.command:
                self.tx.post(avatar, encode_notice(notice))
        self.tx.commit()

    def _adapt(self, sheet: Sheet, revision: RevisionRef) -> None:
        """Brings a character under a revision. Whatever that stores is an event, like any other change."""
        character, before = sheet.character, self._sheets[sheet.id][1]
        if character.revision > revision.number:
            # It has joined something that goes on under older rules. Store missing values as 0, so that they
            # do not get defaults when the character returns to the newer rules.
            newer = self.community.revision
            if character.revision != newer.number:
                adapt(Sheet(character, self.current_rules), openings_of(self.tx, newer))
            for key in self.current_rules.values:
                character.values.setdefault(key, 0)
        # A sheet that cannot be worked out refuses when it is read, and is tried again next time.
        with suppress(BadFormula):
            adapt(sheet, openings_of(self.tx, revision))
            character.revision = revision.number
        after = snapshot(character)
        self._sheets[sheet.id] = sheet, after
        changes, edits = differences(sheet.id, before, after)
        if changes or edits:
            moved = [f"{sheet.rules.label(each.field)} {each.delta:+,}" for each in changes]
            moved += [f"“{each.key}” ends" for each in edits]
            text = f"The rules have changed for {sheet.name}: {', '.join(moved)}"
            event = Event(new_code(), "adapted", self.now, None, text, "private", [sheet.id], changes=changes)
            event.edits, event.facts = edits, {"revision": revision.number}
            self.tx.append(event, self.settings.roll_days * DAY_SECONDS)
            posting.from_server(self, sheet.avatar, event.text, event.receipt)

    def _catch_up(self, sheet: Sheet) -> None:
        earlier_dice, self.dice.rolled = self.dice.rolled, []
        if notes := pass_time(sheet, self.moment):
            event = Event(new_code(), "time", self.now, None, ". ".join(notes), "private", [sheet.id])
            self._file(event, [sheet.id])
            posting.from_server(self, sheet.avatar, event.text, event.receipt)
        self.dice.rolled = earlier_dice

    def _file(self, event: Event, character_ids: list[str]) -> None:
        consequences: list[tuple[Sheet, str]] = []
        for character_id in character_ids:
            sheet, before = self._sheets[character_id]
            if snapshot(sheet.character) == before:
                continue
            if notes := ". ".join(apply_consequences(sheet, self.moment)):
                consequences.append((sheet, notes))
            after = snapshot(sheet.character)
            self._sheets[character_id] = sheet, after
            changes, edits = differences(character_id, before, after)
            event.changes += changes
            event.edits += edits
            if (changes or edits) and character_id not in event.characters:
                event.characters.append(character_id)
        for sheet, note in event_text.add_consequences(event, consequences):
            posting.from_server(self, sheet.avatar, note, event.receipt)
        event.dice, self.dice.rolled = self.dice.rolled, []
        if event.visibility == "public":
            for sides, face in event.dice:
                if sides <= MOST_SIDES_TALLIED:
                    self.tx.tally(DICE_TALLY, f"{sides}:{face}")
        self.tx.append(event, self.settings.roll_days * DAY_SECONDS)
