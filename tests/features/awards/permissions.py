from tests.permissions import ANYONE, GMS, A, C

COMMANDS = {
    "insilico": [
        (ANYONE, "give Cy 1 thanks | prefer pool"),
        (GMS, "inspire Ann 1 bravo | award Ann 5 bravo | award near 5 bravo | fund Ann 5 bravo"),
    ],
}

ROUTES = [
    (GMS, f"POST {A}/awards", {"characters": ["{mojo}"], "amount": 5, "reason": "well played"}),
    (GMS, f"POST {C}/characters/{{mojo}}/manage/award", {"amount": "5", "reason": "well played"}),
]
