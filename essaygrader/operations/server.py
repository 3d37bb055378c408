"""The web server."""

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress import create_server

from essaygrader.accounts.invitations import invite_first_admin
from essaygrader.autoscore.models import Queue
from essaygrader.autoscore.worker import working
from scoring import InputError


def run_server(host: str, port: int) -> None:
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from error
    address = f"http://{(settings.SHARED_HOSTS or ['127.0.0.1'])[0]}:{port}"
    with working([] if settings.REDIS_URL else Queue.values):
        click.echo(f"essaygrader is running at {address}/ (Ctrl+C stops it). Data: {settings.DATA}", err=True)
        if token := invite_first_admin():
            click.echo("Create the first admin account / 最初の管理者アカウントを作成:", err=True)
            click.echo(address + reverse("accounts:welcome", args=[token]))
        server.run()
