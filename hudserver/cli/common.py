"""What every family of commands shares: opening the store, choosing a community, and printing."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import BinaryIO, TypeVar

import click

from hudserver import program
from hudserver.commands.ruleset_check import checked_file
from hudserver.config import load_config
from hudserver.errors import AlreadyExists, NotFound
from hudserver.rules.names import listed
from hudserver.rules.toml_file import MAX_FILE_BYTES
from hudserver.runtime.opening import open_server
from hudserver.services.actor import OPERATOR
from hudserver.services.game import Game
from hudserver.services.hosting import communities
from hudserver.services.hosting.survey import RecordLost, Standing, survey
from hudserver.services.server import NoSuchCommunity, Server

T = TypeVar("T")

FIRST_COMMUNITY = "main"
FIRST_RULESET = "insilico"


def community_id(typed: str) -> str:
    return typed.strip().lower()


community_option = click.option(
    "--community",
    "-c",
    type=community_id,
    default=FIRST_COMMUNITY,
    show_default=True,
    metavar="ID",
    help="The community to act on.",
)


def open_store() -> AbstractContextManager[Server]:
    """The store that `serve` uses, running or not. Never ask a question inside: a server may be waiting."""
    return open_server(load_config())


def run_in(community: str, use_case: Callable[[Game], T]) -> T:
    """Open the store and run one use case as the operator."""
    with open_store() as server:
        if community == FIRST_COMMUNITY:
            found_first_community(server)
        try:
            return server.run(community, OPERATOR, use_case)
        except NoSuchCommunity:
            if survey(server.store).get(community) is Standing.LOST:
                raise RecordLost(community) from None
            known = sorted({FIRST_COMMUNITY, *(each.id for each in communities.every(server))})
            raise NotFound(
                f"There is no community called {community}. Choose {listed(known, 'or')}."
            ) from None


def found_first_community(server: Server) -> bool:
    """Whether it had to be made."""
    with suppress(AlreadyExists):
        communities.create(server, FIRST_COMMUNITY, FIRST_RULESET)
        return True
    return False


def command_line(arguments: str, community: str = FIRST_COMMUNITY) -> str:
    """A command to suggest, spelt the way that this one was run."""
    return program.command(arguments) + ("" if community == FIRST_COMMUNITY else f" --community {community}")


def read_rules_file(file: BinaryIO) -> bytes:
    """Refuses a file with any mistake. One byte past the limit is enough to have a huge one refused."""
    source = file.read(MAX_FILE_BYTES + 1)
    checked_file(source)
    return source


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
