"""Erasing an avatar. Its record goes last, so an erasure that was cut short is finished by running it again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hudserver.errors import Forbidden
from hudserver.rules.character import Character
from hudserver.rules.fights import FightRules
from hudserver.services.access.api_tokens import TOKENS
from hudserver.services.access.sessions import SESSION
from hudserver.services.actor import Actor, Role
from hudserver.services.combat import scene_keeping, turns
from hudserver.services.combat.scenes import SCENE
from hudserver.services.documents import (
    API_SENDER,
    AVATAR,
    CHARACTER,
    FIGHT_REVISION,
    FINGERPRINT_BYTES,
    NPC_PLAYER,
    PAGE_SENDER,
    REVISION_ENTRY,
    USERNAME,
    Suspension,
)
from hudserver.services.game import Game
from hudserver.services.growth.missions import MISSION
from hudserver.services.notices import decode_notice, encode_notice
from hudserver.services.records.avatar_export import BY_AVATAR, BY_CHARACTER, known_avatar
from hudserver.services.records.backups import SITE
from hudserver.services.records.redaction import ERASED, Redactor, Traces
from hudserver.services.records.traces import traces_of
from hudserver.services.refereeing.allowances import ALLOWANCE
from hudserver.services.server import Server
from hudserver.services.sheets.admission import RECENTLY_MADE, SERIAL
from hudserver.store.documents import Kind
from hudserver.store.erasing import Eraser
from hudserver.store.log import EventLog
from hudserver.store.transaction import Transaction
from hudserver.text import quoted

# By avatar, while its erasure is unfinished.
_UNDER_WAY = Kind("erasure", Traces)
_DONE_ALREADY = b"That was done already."


@dataclass(frozen=True)
class Erased:
    characters: int
    events: int


def erase(server: Server, community: str, actor: Actor, who: str) -> Erased:
    def run(step: Callable[[Game], object]) -> None:
        server.run(community, actor, step)

    key = server.run(community, actor, partial(_shut_out, who=who))
    traces = server.run(community, actor, partial(_traces, key=key))
    eraser, redactor = Eraser(server.store, community), Redactor(traces)
    for _, scene_id, stored in eraser.documents(SCENE.name):
        if redactor.mentions(stored) or scene_id in traces.scenes:
            run(partial(_leave_scene, scene_id=scene_id, traces=traces, redactor=redactor))
    run(partial(_empty_characters, traces=traces))
    for kind, document_id, stored in eraser.documents():
        if key in document_id or redactor.shows(stored):
            if eraser.is_passing(kind, document_id):
                eraser.drop(kind, document_id)
            elif kind in _SIGNED:
                run(partial(_unsign, kind=kind, document_id=document_id, traces=traces, redactor=redactor))
    events = eraser.rewrite_events(redactor.clues, redactor.event)
    log = server.run(community, actor, lambda game: game.log)
    eraser.rewrite_messages(partial(_message, log, redactor))
    eraser.rewrite_replies(key, partial(_reply, redactor))
    _sign_out(server, community, key)
    eraser.drop_lists(key)
    usernames = [name for _, name, stored in eraser.documents(USERNAME.name) if key in stored]
    run(partial(_forget, key=key, usernames=usernames))
    return Erased(len(traces.characters), events)


def _shut_out(game: Game, who: str) -> str:
    """A suspended avatar can add nothing to what is being erased."""
    game.require(Role.ADMIN)
    avatar = known_avatar(game, who)
    if avatar.key == game.actor.avatar:
        raise Forbidden("Ask another admin to erase your own avatar.")
    avatar.role, avatar.personal_key, avatar.pairing_digest = None, "", ""
    avatar.suspension = Suspension("Your data is being erased", game.now)
    return avatar.key


def _traces(game: Game, key: str) -> Traces:
    """A GM may have let the avatar play on since an erasure that was cut short."""
    earlier = game.tx.get(_UNDER_WAY, key) or Traces(key)
    return game.tx.put(_UNDER_WAY, key, earlier.joined(traces_of(game, game.avatar(key))))


def _leave_scene(game: Game, scene_id: str, traces: Traces, redactor: Redactor) -> None:
    """A fight that they were in, or named a side of, is called off, which hands every stake back."""
    scene_keeping.conclude_lapsed(game, scene_id)
    scene = game.tx.get(SCENE, scene_id)
    if scene is None:
        return
    renamed = partial(redactor.name_in, scene.id)
    fighters = scene.fight.fighters if scene.fight else {}
    named_a_side = any(
        quoted(each.side) in traces.scene_names.get(scene.id, ()) for each in fighters.values()
    )
    if named_a_side or not fighters.keys().isdisjoint(traces.characters):
        if turns.arena_of(game, scene).rules.find(FightRules):
            turns.end(game, scene, ["One of the fighters has left for good"], cancelled=True)
        scene.fight = None
        game.tx.delete(FIGHT_REVISION, scene.id)
    for character_id in scene.members.keys() & traces.characters:
        del scene.members[character_id]
        game.tx.need(CHARACTER, character_id).scene = None
    if not scene.members:
        game.tx.delete(FIGHT_REVISION, scene.id)
        game.tx.delete(SCENE, scene.id)
    scene.name = renamed(scene.name)
    for member in scene.members.values():
        member.side = member.side and renamed(member.side)


def _empty_characters(game: Game, traces: Traces) -> None:
    """Each stays as a nameless, retired shell with its numbers and items, which other people's events refer to."""
    for character_id in traces.characters:
        was = game.tx.need(CHARACTER, character_id)
        shell = Character(was.id, ERASED, None, "retired", was.revision, was.values, items=was.items)
        shell.profile = {"race": was.profile["race"]} if "race" in was.profile else {}
        game.tx.put(CHARACTER, character_id, shell)
        for kind in BY_CHARACTER.values():
            game.tx.delete(kind, character_id)
    for kind in (*BY_AVATAR.values(), RECENTLY_MADE, ALLOWANCE):
        game.tx.delete(kind, traces.avatar)


_SIGNED = {kind.name for kind in (SERIAL, NPC_PLAYER, MISSION, REVISION_ENTRY, TOKENS, AVATAR)}


def _unsign(game: Game, kind: str, document_id: str, traces: Traces, redactor: Redactor) -> None:
    """Takes the avatar's name off something that belongs to the community."""
    tx, key = game.tx, traces.avatar
    for pointer in (SERIAL, NPC_PLAYER):
        if kind == pointer.name and tx.get(pointer, document_id) in (key, *traces.characters):
            tx.delete(pointer, document_id)
    if kind == MISSION.name and (mission := tx.get(MISSION, document_id)) and mission.author == key:
        mission.author = None
    if kind == REVISION_ENTRY.name and (entry := tx.need(REVISION_ENTRY, document_id)).avatar == key:
        entry.author, entry.avatar, entry.note = ERASED, None, ""
    if kind == TOKENS.name:
        for token in tx.need(TOKENS, document_id).tokens:
            token.created_by = redactor.text(token.created_by)
    other = tx.get(AVATAR, document_id) if kind == AVATAR.name else None
    if other and other.suspension and other.suspension.by in traces.names:
        other.suspension.by, other.suspension.reason = ERASED, ERASED


def _message(log: EventLog, redactor: Redactor, stored: bytes) -> bytes:
    """One that tells of an event now says what that event says. Any other that mentions them goes."""
    notice = decode_notice(stored)
    if not redactor.mentions(f"{notice.text} {notice.command}"):
        return stored
    event = log.find(notice.receipt) if notice.receipt else None
    if event is None or event.text == ERASED or notice.command:
        return b""
    notice.text = event.text
    return encode_notice(notice)


def _reply(redactor: Redactor, sender: str, stored: bytes) -> bytes:
    from_a_page = sender.startswith(PAGE_SENDER)
    start = 0 if from_a_page else FINGERPRINT_BYTES
    if not redactor.shows(stored[start:].decode()):
        return stored
    if sender.startswith(API_SENDER):
        return stored[:start]
    return _DONE_ALREADY if from_a_page else b"%btell\t%b\nend" % (stored[:start], _DONE_ALREADY)


def _sign_out(server: Server, community: str, key: str) -> None:
    site = Eraser(server.store, SITE)
    for kind, session_id, stored in site.documents(SESSION.name):
        for session in Transaction(server.store, SITE).browse(SESSION, [session_id] if key in stored else []):
            if community in session.sign_ins and session.sign_ins[community].avatar == key:
                site.drop(kind, session_id)


def _forget(game: Game, key: str, usernames: list[str]) -> None:
    for username in usernames:
        if game.tx.get(USERNAME, username) == key:
            game.tx.delete(USERNAME, username)
    game.tx.delete(AVATAR, key)
    game.tx.delete(_UNDER_WAY, key)
    game.record("erasure", f"{game.actor_name} erases an avatar's data", visibility="staff")
