"""The objects that the demo's practice HUD offers to touch."""

from collections.abc import Iterator
from functools import partial

from hudserver.commands.demo_history import Prop, props
from hudserver.features.objects.commands.requests import respond
from hudserver.features.objects.rules.settings import TOUCH, WALK
from hudserver.features.objects.service import documents
from hudserver.features.objects.service.documents import OBJECT, Prim
from hudserver.features.objects.service.objects import kind_of
from hudserver.services.game import Game


@props
def _ready_made(game: Game) -> Iterator[Prop]:
    for thing in documents.stored(game):
        if kind_of(thing).defaults:
            trigger = thing.settings.get("trigger", TOUCH)
            verb = "Walk into" if trigger == WALK else "Touch"
            yield Prop(thing.id, thing.name, verb, partial(_use, thing.id, trigger))


def _use(object_id: str, trigger: str, game: Game) -> bytes:
    return respond(game, game.tx.need(OBJECT, object_id), Prim(), {"avatar": game.me.key, "cmd": trigger})
