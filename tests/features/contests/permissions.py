from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "rolloff Cy | contest Cy hacking")],
}
