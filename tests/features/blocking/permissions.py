from tests.permissions import ANYONE

COMMANDS = {"insilico": [(ANYONE, "block Cy | unblock Cy | blocks")]}
