"""Erasing an avatar. Its record goes last, so an erasure that was cut short is finished by running it again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hudserver.errors import Forbidden
from hudserver.rules.character import Character
from hudserver.services import personal_data
from hudserver.services.access.sessions import SESSION
from hudserver.services.actor import Actor, Role
from hudserver.services.codes import NULL_KEY
from hudserver.services.documents import (
    API_SENDER,
    AVATAR,
    CHARACTER,
    FINGERPRINT_BYTES,
    PAGE_SENDER,
    USERNAME,
    Suspension,
)
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.notices import decode_notice, encode_notice
from hudserver.services.records.avatar_export import known_avatar
from hudserver.services.records.backups import SITE
from hudserver.services.records.traces import traces_of
from hudserver.services.redaction import ERASED, Redactor, Traces
from hudserver.services.server import Server
from hudserver.store.documents import Kind
from hudserver.store.erasing import Eraser
from hudserver.store.log import EventLog
from hudserver.store.transaction import Transaction

# By avatar, while its erasure is unfinished.
_UNDER_WAY = personal_data.impersonal(Kind("erasure", Traces))
_DONE_ALREADY = b"That was done already."


event_kind("erasure", undo=None)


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
    handlings = personal_data.every_handling()
    for early in (each for each in handlings.values() if each.scrub_first):
        for _, document_id, stored in eraser.documents(early.kind.name):
            if redactor.mentions(stored) or document_id in traces.scenes:
                run(partial(_scrub, handling=early, document_id=document_id, redactor=redactor))
    run(partial(_empty_characters, traces=traces))
    for kind, document_id, stored in eraser.documents():
        if key in document_id or redactor.shows(stored):
            if eraser.is_passing(kind, document_id):
                eraser.drop(kind, document_id)
            elif (handling := handlings.get(kind)) and not handling.scrub_first:
                run(partial(_scrub, handling=handling, document_id=document_id, redactor=redactor))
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


def _empty_characters(game: Game, traces: Traces) -> None:
    """Each stays as a nameless, retired shell with its numbers and items, which other people's events refer to."""
    for character_id in traces.characters:
        was = game.tx.need(CHARACTER, character_id)
        shell = Character(was.id, ERASED, None, "retired", was.revision, was.values, items=was.items)
        shell.profile = {"race": was.profile["race"]} if "race" in was.profile else {}
        game.tx.put(CHARACTER, character_id, shell)
        for each in personal_data.owned_by("character"):
            game.tx.delete(each.kind, character_id)
    for each in personal_data.owned_by("avatar"):
        game.tx.delete(each.kind, traces.avatar)


def _scrub(game: Game, handling: personal_data.Handling, document_id: str, redactor: Redactor) -> None:
    if handling.scrub:
        handling.scrub(game, document_id, redactor)


def _message(log: EventLog, redactor: Redactor, stored: bytes) -> bytes:
    """One that tells of an event now says what that event says. Any other that mentions them goes."""
    notice = decode_notice(stored)
    if notice.sender == redactor.traces.avatar:
        notice.sender = NULL_KEY
        stored = encode_notice(notice)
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
