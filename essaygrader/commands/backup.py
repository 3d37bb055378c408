import sys
from pathlib import Path

import click

from scoring.types import InputError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(file: Path) -> None:
    """Save every exam and account to FILE (- for standard output). The site may keep running."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.operations.backup import describe_contents, may_replace, save_backup, write_backup
    from essaygrader.operations.models import Backup, note_backup

    try:
        if file == Path("-"):
            write_backup(sys.stdout.buffer)
        elif may_replace(file):
            save_backup(file)
        else:
            raise InputError(f"{file} exists and is not a backup. Choose another name.")
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error
    click.echo(f"Backed up. {describe_contents()}", err=True)
    if not note_backup(Backup.Occasion.COMMAND):
        click.echo("The database cannot be written to, so the status page will not list this backup.", err=True)
