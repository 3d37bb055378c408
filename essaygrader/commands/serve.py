import os

import click


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers on the network in.")
@click.option("--browser/--no-browser", default=None, help="Open the site in a browser. By default, only on a desktop.")
def serve(port: int, host: str, browser: bool | None) -> None:
    """Run the site, with a worker inside unless REDIS_URL is set."""
    os.environ["ESSAYGRADER_LISTEN"] = host
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.operations.desktop import is_at_desktop
    from essaygrader.operations.server import run_server

    run_server(host, port, opens_browser=is_at_desktop() if browser is None else browser)
