"""Reading a server's log."""

import json


def logged(service):
    return [json.loads(line) for line in service.output.splitlines() if line.startswith("{")]
