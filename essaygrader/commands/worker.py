import click

QUEUES = ("quick", "models")


@click.command()
@click.option("--queue", "queues", type=click.Choice(QUEUES), multiple=True, default=QUEUES, help="Both by default.")
def worker(queues: tuple[str, ...]) -> None:
    """Score essays. Start more of these, on any machine, to score faster."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.autoscore.worker import working

    with working(queues) as threads:
        click.echo(f"Working on: {', '.join(queues)}", err=True)
        while all(thread.is_alive() for thread in threads):
            threads[0].join(1)
        raise RuntimeError("A worker thread has ended.")
