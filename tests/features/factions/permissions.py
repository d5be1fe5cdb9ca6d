from tests.permissions import ANYONE, GMS, OWNER

COMMANDS = {
    "insilico": [
        (ANYONE, "faction | faction join | faction leave"),
        (GMS | OWNER, "faction leave Ann"),
        (GMS, "promote Ann | reputation Ann agis 1 helped | faction manage Ann | faction rank Ann"),
        (GMS, "officer appoint Ann | officer dismiss Cy"),
    ],
}
