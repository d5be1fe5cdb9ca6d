from tests.permissions import ANYONE, GMS

COMMANDS = {
    "insilico": [
        (ANYONE, "recover | operate Cy | die"),
        (GMS, "slay ={beaten}"),
    ],
}
