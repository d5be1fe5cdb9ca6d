"""`doctor`: what is wrong with this installation, and how to mend it."""

import click

from hudserver.cli.common import command_line
from hudserver.config import load_config
from hudserver.runtime.doctor.examination import examine
from hudserver.runtime.redaction import redactor
from hudserver.text import counted

_LABELS = {"ok": ("ok", "green"), "note": ("note", "yellow"), "problem": ("PROBLEM", "red")}


@click.command()
@click.option("--offline", is_flag=True, help="Do not try the public address.")
def doctor(offline: bool) -> None:
    """Check Redis, backups, rules, the disk and the public address. Exits with 1 if there is a problem."""
    config = load_config()
    redact, problems = redactor(config), 0
    for finding in examine(config, offline=offline):
        label, colour = _LABELS[finding.verdict]
        click.echo(f"{click.style(label.ljust(7), fg=colour)}  {redact(finding.text)}")
        if finding.fix:
            click.echo("         Fix: " + finding.fix.replace("`hudserver ", f"`{command_line('')}"))
        problems += finding.verdict == "problem"
    click.echo(f"\nFound {counted(problems, 'problem') if problems else 'no problem'}.")
    if problems:
        raise SystemExit(1)
