import sys

import click

QUEUES = ("quick", "bulk", "models", "llm")
SILENT_SECONDS = 10  # Raters wait for whatever a worker holds, and its transactions are short.


@click.command()
@click.option(
    "--queue",
    "queues",
    type=click.Choice(QUEUES),
    multiple=True,
    default=QUEUES,
    help="All by default. quick includes bulk and llm.",
)
@click.option("--check", is_flag=True, help="Only say whether a worker is alive on this machine; exit 1 if none is.")
def worker(queues: tuple[str, ...], check: bool) -> None:
    """Score essays. Start more of these, on any machine, to score faster."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.database import limit_waits
    from essaygrader.workers.pulse import is_working_here
    from essaygrader.workers.threads import working

    if check:
        is_alive = is_working_here()
        click.echo("ok" if is_alive else "no worker")
        sys.exit(not is_alive)
    limit_waits(SILENT_SECONDS)
    served = [queue for queue in QUEUES if queue in queues or (queue != "models" and "quick" in queues)]
    with working(served) as threads:
        click.echo(f"Working on: {', '.join(served)}", err=True)
        while all(thread.is_alive() for thread in threads):
            threads[0].join(1)
        raise RuntimeError("A worker thread has ended.")
