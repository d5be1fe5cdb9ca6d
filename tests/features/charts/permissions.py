from tests.permissions import GMS, A, C

COMMANDS = {"insilico": [(GMS, "patterns")]}

ROUTES = [
    (GMS, f"GET {C}/charts"),
    (GMS, f"GET {A}/patterns"),
]
