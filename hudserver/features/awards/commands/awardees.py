"""Who a GM's award is for."""

from hudserver.commands.call import Call
from hudserver.commands.groups import Group, read_group

# What stands in place of the amount: before a finished list of reasons, and before one still being ticked.
FOR, CHECKLIST = "for", "checklist"


def read_awardees(call: Call, prompt: str) -> Group:
    return read_group(call, prompt, until=(FOR, CHECKLIST))
