from tests.permissions import ANYONE

COMMANDS = {
    "insilico": [(ANYONE, "team hacking | team ask | team cancel | team roll | team status")],
}
