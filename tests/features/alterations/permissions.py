from tests.permissions import GMS

COMMANDS = {
    "cyno": [(GMS, "alter Ann luck 3")],
}
