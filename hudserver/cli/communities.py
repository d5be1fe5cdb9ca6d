"""`community`: founding communities and changing their settings."""

from typing import Any, BinaryIO, get_args

import click
import msgspec

from hudserver.cli.common import (
    FIRST_RULESET,
    command_line,
    community_id,
    community_option,
    open_store,
    print_table,
    read_rules_file,
    run_in,
)
from hudserver.rules.names import key_of
from hudserver.services.hosting import communities
from hudserver.services.hosting.survey import Standing, survey
from hudserver.services.settings import Settings

_SETTING_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_SWITCHES = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}

_assignments = click.argument("assignments", metavar="[SETTING=VALUE]...", nargs=-1)


@click.group()
def community() -> None:
    """Create and list communities, and change their settings."""


@community.command()
@click.argument("new_id", metavar="ID", type=community_id)
@click.option("--ruleset", "-r", help=f"The shipped game that it plays.  [default: {FIRST_RULESET}]")
@click.option("--file", "-f", type=click.File("rb"), help="A house-rules file or a whole ruleset, instead.")
@_assignments
def create(new_id: str, ruleset: str | None, file: BinaryIO | None, assignments: tuple[str, ...]) -> None:
    """Create a community with its own rules, secret, roles and characters."""
    settings = _read_assignments(assignments)
    if file and ruleset:
        raise click.UsageError("Give --ruleset or --file, not both. A file names its game with `extends`.")
    source = read_rules_file(file) if file else None
    with open_store() as server:
        if source is None:
            made = communities.create(server, new_id, ruleset or FIRST_RULESET, settings)
        else:
            made = communities.create_from_file(server, new_id, source, settings)
    click.echo(f"Made the community {made.id}, on the {made.revision.ruleset} rules.")
    click.echo(f"Get its HUD script with: {command_line(f'hud {made.id}')}")


@community.command("list")
def list_communities() -> None:
    """List the communities."""
    with open_store() as server:
        for each, standing in survey(server.store).items():
            if standing in (Standing.LOST, Standing.UNLISTED):
                click.echo(standing.told(each), err=True)
        found = communities.every(server)
    if found:
        print_table([("ID", "RULESET"), *((each.id, each.revision.ruleset) for each in found)])
    else:
        click.echo(f"There is no community yet. `{command_line('serve')}` makes the first.")


@community.command()
@click.argument("named", metavar="[ID]", type=community_id, required=False)
@community_option
def show(named: str | None, community: str) -> None:
    """Show a community's ruleset and settings."""
    found = run_in(named or community, communities.show)
    click.echo(f"{found.id} plays {found.revision.ruleset}.\n")
    _print_settings(found.settings)


@community.command("set")
@_assignments
@community_option
def set_settings(assignments: tuple[str, ...], community: str) -> None:
    """Change settings, all of them or none. The value `default` puts one back."""
    changes = _read_assignments(assignments)
    if not changes:
        raise click.UsageError("Name a setting and its value, such as channel=7.")
    _print_settings(run_in(community, lambda game: communities.change_settings(game, changes)))


def _print_settings(settings: Settings) -> None:
    values = msgspec.structs.asdict(settings)
    print_table([("SETTING", "VALUE"), *((name, _as_text(value)) for name, value in values.items())])


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "default" if value is None else str(value)


def _read_assignments(words: tuple[str, ...]) -> dict[str, Any]:
    changes = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals or not name:
            raise click.UsageError(f'Write each setting as SETTING=VALUE, such as channel=7, not "{word}".')
        changes[key_of(name)] = _read_value(_SETTING_TYPES.get(key_of(name), str), text.strip())
    return changes


def _read_value(wanted: Any, text: str) -> Any:
    """Text that does not fit is passed on as it is, for the service to say what is wrong with it."""
    if text.lower() == "default":
        return None
    if bool in (wanted, *get_args(wanted)):
        return _SWITCHES.get(text.lower(), text)
    try:
        return msgspec.convert(text, wanted, strict=False)
    except msgspec.ValidationError:
        return text
