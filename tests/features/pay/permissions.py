from tests.features.pay.wearers import gathering, stipend
from tests.permissions import ADMINS, ANYONE, AVATARS, GMS, OWNER, READERS, A, C
from tests.shared.pay import start_paying

EVENT = {"title": "Fair", "starts": "friday 8pm", "region": "Docks"}

COMMANDS = {
    "insilico": [
        (ANYONE, "earnings | events"),
        (GMS | OWNER, "earnings Ann"),
        (GMS, "event add | event cancel Market"),
        (ADMINS, "payroll"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/pay/rates"),
    (ADMINS, f"PATCH {A}/pay/rates", {"amount": 5}),
    (READERS, f"GET {A}/pay/stipends"),
    (ADMINS, f"PUT {A}/pay/stipends/dole", {"amount": 5}),
    (ADMINS, f"DELETE {A}/pay/stipends/wage"),
    (READERS, f"GET {A}/pay/schedule"),
    (GMS, f"POST {A}/pay/schedule", EVENT),
    (GMS, f"PATCH {A}/pay/schedule/{{scheduled}}", {"minutes": 90}),
    (GMS, f"DELETE {A}/pay/schedule/{{scheduled}}"),
    (READERS, f"GET {A}/pay/earnings/{{bob}}"),
    (AVATARS | GMS, f"GET {C}/pay"),
    (ADMINS, f"GET {C}/pay/rates"),
    (ADMINS, f"POST {C}/pay/rates", {"regions": "Docks"}),
    (ADMINS, f"GET {C}/pay/stipend?name=wage"),
    (ADMINS, f"POST {C}/pay/stipend", {"name": "Dole", "amount": "5"}),
    (ADMINS, f"POST {C}/pay/stipend/remove?name=wage"),
    (GMS, f"GET {C}/pay/schedule"),
    (GMS, f"POST {C}/pay/schedule", EVENT),
    (GMS, f"GET {C}/pay/schedule/{{scheduled}}"),
    (GMS, f"POST {C}/pay/schedule/{{scheduled}}", EVENT),
    (GMS, f"POST {C}/pay/schedule/{{scheduled}}/cancel"),
]


def prepare(world):
    start_paying(world.table)
    stipend(world.table, "Wage", 5)
    world.ids["scheduled"] = gathering(world.table, place="'\"><u>place")
