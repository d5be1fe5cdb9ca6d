from tests.permissions import ANYONE, GMS

COMMANDS = {
    "fsrpg": [
        (ANYONE, "abilities | ability design | ability use | learn | learn stop"),
        (GMS, "ability review Ann | ability approve Ann | ability reject Ann no | ability grant Bob nova"),
        (GMS, "ability remove Ann nova"),
    ],
}
