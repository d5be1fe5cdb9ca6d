from hudserver.features.staff_notes import service
from tests.permissions import GMS, READERS, A, C

COMMANDS = {"insilico": [(GMS, "staff notes Ann | staff note Ann kind | staff unnote Ann")]}

ROUTES = [
    (READERS, f"GET {A}/avatars/{{noted}}/notes"),
    (GMS, f"POST {A}/avatars/{{noted}}/notes", {"text": "Kind to newcomers"}),
    (GMS, f"DELETE {A}/avatars/{{noted}}/notes/{{note}}"),
    (GMS, f"POST {C}/characters/{{mojo}}/manage/notes", {"note": "Kind to newcomers"}),
    (GMS, f"POST {C}/characters/{{mojo}}/manage/notes/{{note}}/delete", {}),
]


def prepare(world):
    world.act(world.gail, "staff note Ann <b>patient</b>")
    note = world.table.run(lambda game: service.read(game, game.avatar(world.ann.key))[0])
    world.ids |= {"noted": world.ann.key, "note": note.id}
