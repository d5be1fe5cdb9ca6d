from tests.permissions import ANYONE

COMMANDS = {"insilico": [(ANYONE, "who | who on | who off")]}
