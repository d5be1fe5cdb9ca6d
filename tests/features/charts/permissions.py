from tests.permissions import GMS, READERS, A, C

COMMANDS = {"insilico": [(GMS, "patterns")]}

ROUTES = [
    (GMS, f"GET {C}/charts"),
    (READERS, f"GET {A}/patterns"),
]
