from tests.permissions import ANYONE, GMS

COMMANDS = {
    "fsrpg": [
        (ANYONE, "fight Cy | ally Cy | battle Cy revenge | spar Cy | attack | flee | invoke | transform"),
        (ANYONE, "revert | fight start"),
        (GMS, "fleeing no Cy"),
    ],
}
