from tests.permissions import ANYONE, GMS

COMMANDS = {
    "insilico": [
        (ANYONE, "perk request Rich | perk cancel"),
        (GMS, "perk review Ann | perk approve Ann | perk reject Ann no"),
    ],
}
