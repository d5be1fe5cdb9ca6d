"""What a gate can ask for."""

from hudserver.features.gate.service import gates
from hudserver.features.objects.commands.requests import Request, on_request


@on_request(gates.GATE.key, "link")
def link(request: Request) -> None:
    request.reply.line("own", gates.link(request.game, request.thing))


@on_request(gates.GATE.key, "check")
def check(request: Request) -> None:
    """The script sends this as it starts. From the first time on, a copy with another owner is refused."""
    request.thing.owner = request.thing.owner or request.prim.owner
    request.reply.tell("The server knows this gate.")
