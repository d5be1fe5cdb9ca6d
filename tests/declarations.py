"""The check that runs beside every test: what the product records has been declared."""

from hudserver.rules.conditions import kind_of_condition
from hudserver.services.event_kinds import every_event_kind


def undeclared(event):
    found = [] if event.kind in every_event_kind() else [f"the event kind {event.kind}"]
    conditions = [each.key for each in event.edits if each.part == "conditions"]
    return found + [f"the condition {key}" for key in conditions if not kind_of_condition(key)]
