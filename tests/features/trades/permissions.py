from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "pay Cy 1 | trade")],
}
