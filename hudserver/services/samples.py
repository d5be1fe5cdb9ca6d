"""The demo's community and its sample players."""

from dataclasses import dataclass

from hudserver.services import avatars, characters, communities
from hudserver.services.actor import Actor
from hudserver.services.game import Game
from hudserver.services.server import Server


@dataclass(frozen=True)
class Sample:
    key: str
    avatar_name: str
    character: str
    preset: str


SAMPLES = (
    Sample("11111111-1111-4111-8111-111111111111", "Sample1 Resident", "Vesper Kade", "hacker"),
    Sample("22222222-2222-4222-8222-222222222222", "Sample2 Resident", "Ione Marsh", "medic"),
    Sample("33333333-3333-4333-8333-333333333333", "Sample3 Resident", "Brick Tanaka", "enforcer"),
)


def populate(server: Server) -> None:
    if not communities.every(server):
        communities.create(server, "main", "insilico")
    for sample in SAMPLES:

        def join(game: Game, sample: Sample = sample) -> None:
            avatars.note_visit(game, sample.avatar_name, 0)
            characters.create_from_preset(game, sample.character, sample.preset)

        server.run("main", Actor(sample.key), join)
