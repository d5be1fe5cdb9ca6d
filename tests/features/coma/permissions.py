from tests.permissions import ANYONE, GMS

COMMANDS = {
    "cyno": [
        (ANYONE, "mend 1 | treat Cy"),
        (GMS, "object 20 Door | stabilise Cy"),
    ],
}
