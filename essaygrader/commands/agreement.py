"""`essaygrader agreement`"""

import json
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def agreement(file: Path) -> None:
    """Print, as JSON, how well the columns rater1, rater2 and machine of the table FILE agree.

    The machine is compared with rater1. A blank drops that pair only, and an undefined statistic is null.
    """
    from essaygrader.formats.archives import load
    from essaygrader.formats.scores import read_agreement_table
    from scoring.agreement import report

    click.echo(json.dumps(report(**read_agreement_table(load(file))), indent=2, allow_nan=False))
