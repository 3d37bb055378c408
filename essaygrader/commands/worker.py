import sys

import click

QUEUES = ("quick", "models")


@click.command()
@click.option("--queue", "queues", type=click.Choice(QUEUES), multiple=True, default=QUEUES, help="Both by default.")
@click.option("--check", is_flag=True, help="Only say whether a worker is alive on this machine; exit 1 if none is.")
def worker(queues: tuple[str, ...], check: bool) -> None:
    """Score essays. Start more of these, on any machine, to score faster."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.autoscore.worker import is_working_here, working

    if check:
        is_alive = is_working_here()
        click.echo("ok" if is_alive else "no worker")
        sys.exit(not is_alive)
    with working(queues) as threads:
        click.echo(f"Working on: {', '.join(queues)}", err=True)
        while all(thread.is_alive() for thread in threads):
            threads[0].join(1)
        raise RuntimeError("A worker thread has ended.")
