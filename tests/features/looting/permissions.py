from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "loot")],
}
