from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "odds 2d6 8")],
}
