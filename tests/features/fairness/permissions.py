from tests.permissions import ANYONE, C

ROUTES = [
    (ANYONE, f"GET {C}/fairness"),
]
