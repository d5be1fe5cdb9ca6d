from tests.permissions import ANYONE

COMMANDS = {
    "fsrpg": [(ANYONE, "modifications | modify")],
}
