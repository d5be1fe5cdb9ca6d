from tests.permissions import GMS, C

ROUTES = [
    (GMS, f"GET {C}/charts"),
]
