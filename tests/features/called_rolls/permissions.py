from tests.permissions import GMS

COMMANDS = {
    "insilico": [(GMS, "call Ann hacking")],
}
