from tests.permissions import ANYONE, GMS

COMMANDS = {
    "insilico": [
        (ANYONE, "install | uninstall"),
        (GMS, "seller approve Ann all | seller revoke Cy all"),
    ],
}
