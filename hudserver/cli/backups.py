"""`backup` and `restore`, and `community export` and `community import`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from hudserver.cli import communities
from hudserver.cli.common import FIRST_COMMUNITY, command_line, community_id, community_option, open_store
from hudserver.cli.files import cause_of, save, writable
from hudserver.errors import Refusal
from hudserver.rules.names import listed
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting.survey import survey
from hudserver.services.records import backups, restoring
from hudserver.store.records import Document, Events, Record, Section
from hudserver.text import counted

_SECONDS_BETWEEN_REPORTS = 2

# Not click.Path, which reports a file that is out of this user's reach as one that does not exist.
_file = click.argument("file")


class _Progress:
    """Whole lines on stderr, which read as well in a log as in a terminal."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._community = backups.SITE
        self._documents = self._events = 0
        self._reported = time.monotonic()

    def __call__(self, record: Record) -> None:
        if isinstance(record, Section):
            self.report()
            self._community, self._documents, self._events = record.community, 0, 0
        elif isinstance(record, Document):
            self._documents += 1
        elif isinstance(record, Events):
            self._events += len(record.events)
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self.report()

    def report(self) -> None:
        self._reported = time.monotonic()
        if self._community != backups.SITE:
            so_far = f"{counted(self._documents, 'document')}, {counted(self._events, 'event')}"
            click.echo(f"{self._doing} {self._community}: {so_far}", err=True)


@contextmanager
def _progress(doing: str) -> Iterator[_Progress]:
    progress = _Progress(doing)
    yield progress
    progress.report()


@click.command()
@_file
def backup(file: str) -> None:
    """Copy everything into FILE, while play goes on. The file holds secrets, so keep it private."""
    writable(file)
    with open_store() as server, _progress("Copying") as progress:
        standings = survey(server.store)
        kept = [each for each, standing in standings.items() if not standing.missing]
        if lost := [each for each, standing in standings.items() if standing.missing]:
            # FILE may be the last copy of what is lost. The others must not go without a backup meanwhile.
            outcome = f"{file} was not written."
            if any(each.playable for each in standings.values()):
                save(f"{file}.incomplete", backups.whole_server(server, progress, kept))
                outcome += f" The other communities are in {file}.incomplete."
            named = [f"{standings[each].told(each)} {standings[each].advice(each)}" for each in lost]
            raise Refusal("\n".join([*named, outcome]))
        size = save(file, backups.whole_server(server, progress, kept))
        backups.note_finished(server)
    click.echo(f"Backed up to {file} ({size:,} bytes).")


@click.command()
@_file
@click.option("--replace", is_flag=True, help="Delete every community in the store first.")
@click.option("--check", is_flag=True, help="Only say whether the file is sound.")
def restore(file: str, replace: bool, check: bool) -> None:
    """Bring back everything in a backup. A running server can stay up: HUDs are told to wait."""
    with _checked(file) as found:
        held = listed(found.communities, "and") if found.communities else "no community"
        when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(found.header.created))
        if check:
            click.echo(f"{file} is sound. It holds {held}, as of {when}.")
            return
        advice = "To keep it, back it up first. To delete it and restore, add --replace."
        with open_store() as server, _progress("Restoring") as progress, _advising(advice):
            restoring.whole_server(server, found, progress, replace=replace, first=FIRST_COMMUNITY)
    click.echo(f"Restored {held}, as of {when}.")
    click.echo("Repeat any later erasure, change of HUD secret, or revoking of a role or token.")
    if found.header.operator_digest and not server.admin_token:
        click.echo(f"The admin token is the one in use then. If it is lost: {command_line('token reset')}")


@communities.community.command("export")
@_file
@community_option
def export_community(file: str, community: str) -> None:
    """Copy one community into FILE. The file holds its secrets, so keep it private."""
    with open_store() as server, _progress("Copying") as progress:
        size = save(file, backups.one_community(server, community, OPERATOR, progress))
    click.echo(f"Exported {community} to {file} ({size:,} bytes).")


@communities.community.command("import")
@_file
@click.option(
    "--community", "-c", type=community_id, metavar="ID", help="Which one, if the file has several."
)
@click.option("--as", "new_id", type=community_id, metavar="ID", help="Give it another id.")
@click.option("--replace", is_flag=True, help="Delete the community that has that id first.")
def import_community(file: str, community: str | None, new_id: str | None, replace: bool) -> None:
    """Bring in one community from an export or a backup, and leave the others alone."""
    with _checked(file) as found:
        source = restoring.chosen_from(found, community)
        target = source if new_id is None else new_id
        advice = "Give another id with --as, or add --replace to delete the one that is here."
        with open_store() as server, _progress("Reading") as progress, _advising(advice):
            restoring.one_community(
                server, found, source, target, progress, replace=replace, first=FIRST_COMMUNITY
            )
    click.echo(f"Imported {target}.")
    if target != source:
        click.echo(
            f"It has a new HUD secret and no API tokens. Its HUD script: {command_line(f'hud {target}')}"
        )


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    try:
        yield
    except restoring.HoldsData as refusal:
        raise Refusal(f"{refusal} {advice}") from None


@contextmanager
def _checked(name: str) -> Iterator[restoring.Backup]:
    """Kept open, so that what is restored is the file that was checked."""
    try:
        with Path(name).open("rb") as file:
            if not file.seekable():
                raise Refusal("A backup is read twice, so it has to be a file and not a pipe.")
            with _progress("Checking") as progress:
                found = restoring.checked(file, progress)
            yield found
    except OSError as error:
        raise Refusal(f"Cannot read {name}: {cause_of(error)}") from None
