from tests.permissions import ANYONE

COMMANDS = {
    "cyno": [(ANYONE, "combat | attack")],
}
