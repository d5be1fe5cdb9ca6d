from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "readying pistol | again")],
}
