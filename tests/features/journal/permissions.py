from tests.permissions import ANYONE, GMS, OWNER

COMMANDS = {
    "fsrpg": [
        (ANYONE, "profile | profile add Older"),
        (GMS | OWNER, "profile Ann"),
    ],
}
