from tests.permissions import ANYONE

COMMANDS = {
    "cyno": [(ANYONE, "allocate evenly | cast | powers | profession | train")],
}
