from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "buy knife | prices")],
}
