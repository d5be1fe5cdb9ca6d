"""The address that objects post to."""

from wsgiref.types import WSGIEnvironment

from hudserver.commands.message import Message
from hudserver.features.objects.commands import requests
from hudserver.features.objects.service import claims, documents
from hudserver.features.objects.service.documents import OBJECT, Prim
from hudserver.services.actor import Actor
from hudserver.services.codes import avatar_key, same, signature
from hudserver.services.game import Game
from hudserver.services.server import Server
from hudserver.text import NAME_LENGTH, one_line
from hudserver.web.hud import answer_once, script_endpoint
from hudserver.web.hud_request import HudRequest, Rejected, grid_header, place_of, read_form, read_signed

PREFIX = "/object/v1/"
# The `object` of a script that has not been claimed.
UNCLAIMED = "new"


@script_endpoint(PREFIX)
def answer(server: Server, community: str, environ: WSGIEnvironment) -> bytes:
    body, signed = read_signed(environ)
    fields = read_form(body, numbers=("metres",))
    if "object" not in fields:
        raise Rejected(400, "The field “object” is missing.")
    avatar, object_id, prim = fields["avatar"], fields["object"].strip().lower(), _prim(environ)
    sent = HudRequest(body, signed, "", avatar, fields["id"], int(fields["time"]), Message(fields["cmd"]))
    begins = object_id == UNCLAIMED and fields["cmd"] == "claim"

    def signed_with(key: str) -> bool:
        return same(signed, signature(key, body))

    def admit(game: Game) -> None:
        if begins:
            return claims.require_claimant(game, avatar)
        if object_id == UNCLAIMED:
            claim = claims.of(game, avatar)
            if claim is None or not signed_with(claim.key):
                raise Rejected(401, "That claim has lapsed. Touch the object to start again.")
            return None
        thing = documents.get(game, object_id)
        if thing is None or thing.issued_in not in ("", community) or not signed_with(thing.key):
            raise Rejected(401, "This object's key is wrong or was revoked.", "forget")
        if (thing.prim and thing.prim != prim.key) or (thing.owner and thing.owner != prim.owner):
            raise Rejected(403, "This object is a copy or has a new owner.", "forget")
        return None

    def reply(game: Game) -> bytes:
        if begins:
            return requests.begin_claim(game, prim, fields)
        if object_id == UNCLAIMED:
            return requests.collect_claim(game, game.tx.need(claims.CLAIM, avatar))
        return requests.respond(game, game.tx.need(OBJECT, object_id), prim, fields)

    # Counted apart from the avatar's HUD, so that no object can use up a player's requests.
    sender = f"{avatar}:object-{object_id}"
    return answer_once(server, community, Actor(avatar), sender, sent, admit, reply)


def _prim(environ: WSGIEnvironment) -> Prim:
    key, owner = (avatar_key(grid_header(environ, name)) or "" for name in ("OBJECT_KEY", "OWNER_KEY"))
    name, owner_name = (
        one_line(grid_header(environ, each))[:NAME_LENGTH] for each in ("OBJECT_NAME", "OWNER_NAME")
    )
    return Prim(key, owner, name, owner_name, place_of(environ))
