import os

import click


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers on the network in.")
def serve(port: int, host: str) -> None:
    """Run the site, with a worker inside unless REDIS_URL is set."""
    os.environ["ESSAYGRADER_LISTEN"] = host
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.operations.server import run_server

    run_server(host, port)
