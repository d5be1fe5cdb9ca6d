from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "attack | modified attack | escape")],
}
