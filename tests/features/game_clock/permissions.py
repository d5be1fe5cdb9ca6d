from tests.permissions import ANYONE, GMS

COMMANDS = {
    "cyno": [
        (ANYONE, "clock"),
        (GMS, "clock advance 1 hours"),
    ],
}
