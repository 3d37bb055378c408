from typing import IO

import click

from scoring.types import ResourceError


@click.command()
@click.argument("file", type=click.File("rb"))
def restore(file: IO[bytes]) -> None:
    """Load the backup FILE (- for standard input) into an empty installation, on either database."""
    from essaygrader.startup import open_installation

    open_installation()
    from django.db import OperationalError

    from essaygrader.autoscore.queueing import rescore_outdated
    from essaygrader.database import describe_fault
    from essaygrader.operations.backup import describe_contents
    from essaygrader.operations.restore import restore_backup

    try:
        restore_backup(file)
    except OperationalError as error:
        raise ResourceError(f"{describe_fault(error)}. Nothing was changed.") from error
    rescore_outdated()  # Workers that are running already looked when they started.
    click.echo(f"Restored. {describe_contents()}", err=True)
