from typing import IO

import click


@click.command()
@click.argument("file", type=click.File("rb"))
def restore(file: IO[bytes]) -> None:
    """Load the backup FILE (- for standard input) into an empty installation, on either database."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.operations.backup import describe_contents
    from essaygrader.operations.restore import restore_backup

    restore_backup(file)
    click.echo(f"Restored. {describe_contents()}", err=True)
