from hudserver.features.reports import service
from tests.permissions import ANYONE, GMS, READERS, A, C

COMMANDS = {"insilico": [(ANYONE, "report Cy rude"), (GMS, "reports | reports close {report}")]}

ROUTES = [
    (READERS, f"GET {A}/reports"),
    (READERS, f"GET {A}/reports/{{report}}"),
    (GMS, f"POST {A}/reports/{{report}}/close"),
    (GMS, f"GET {C}/reports"),
    (GMS, f"POST {C}/reports/{{report}}/close"),
]


def prepare(world):
    world.act(world.cy, "report Ann '\"><u>rude")
    world.ids["report"] = world.table.run(lambda game: service.listed(game, "open"))[0][0].id
