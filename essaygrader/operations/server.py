"""The web server."""

from typing import Any

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from django.urls import reverse
from filelock import FileLock, Timeout
from waitress import create_server

from essaygrader.accounts.invitations import invite_first_admin
from essaygrader.accounts.models import active_admins
from essaygrader.database import describe_fault, limit_waits
from essaygrader.jobs.models import Queue
from essaygrader.operations.daily import CHECK_SECONDS, back_up_daily
from essaygrader.operations.desktop import open_browser
from essaygrader.workers.threads import repeat, working
from scoring import InputError

BROWSER_SECONDS = 10
SILENT_SECONDS = 60  # A large import thinks for a while between two statements.


def run_server(host: str, port: int, opens_browser: bool) -> None:
    if settings.PRODUCTION or not opens_browser:
        _serve(host, port, opens_browser=False)
        return
    # Whoever has closed the browser starts essaygrader again to get back in, and Windows would let both listen.
    try:
        with FileLock(settings.DATA / f"desktop-{host.replace(':', '_')}-{port}.lock", timeout=0, mode=0o600):
            _serve(host, port, opens_browser=True)
    except Timeout:
        click.echo("essaygrader was started earlier, in another window.", err=True)
        open_browser(_announce(host, port)).join(BROWSER_SECONDS)


def _serve(host: str, port: int, opens_browser: bool) -> None:
    limit_waits(SILENT_SECONDS)
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            **_behind_proxy(),
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from error
    with working([] if settings.REDIS_URL else Queue.values):
        link = _announce(host, port)
        if opens_browser:
            open_browser(link)
        repeat(back_up_daily, CHECK_SECONDS)
        server.run()


def _behind_proxy() -> dict[str, Any]:
    """Login throttling needs the visitor's own address, and Django needs to know that they came by HTTPS."""
    if not settings.PROXY:
        return {}
    return {"trusted_proxy": settings.PROXY, "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}


def _announce(host: str, port: int) -> str:
    """Print where to go, and give that link."""
    name = next(iter(settings.SHARED_HOSTS), "[::1]" if host == "::1" else "127.0.0.1")
    address = f"https://{name}" if settings.PRODUCTION else f"http://{name}:{port}"
    click.echo(f"essaygrader is running at {address}/ (Ctrl+C stops it). Data: {settings.DATA}", err=True)
    if active_admins().exists():
        return address
    if settings.PRODUCTION:  # What a server prints is kept as a log, which is no place for a token.
        click.echo("There is no admin yet. Run: essaygrader create-admin USERNAME", err=True)
        return address
    try:
        token = invite_first_admin()
    except OperationalError as error:  # Teachers and raters who have accounts can still be served.
        click.echo(f"{describe_fault(error)}, so there is no link for a first admin. Start again for one.", err=True)
        return address
    link = address + reverse("welcome", args=[token])
    click.echo("Create the first admin account / 最初の管理者アカウントを作成:", err=True)
    click.echo(link)
    return link
