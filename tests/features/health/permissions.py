from tests.permissions import ANYONE, GMS

COMMANDS = {
    "insilico": [
        (ANYONE, "damage 1"),
        (GMS, "heal Ann 1 | hurt Ann 1"),
    ],
    "fsrpg": [(GMS, "revive Dee | shift Ann -5 betrayed")],
}
