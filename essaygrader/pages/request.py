"""Who is asking."""

from django.conf import settings
from django.http import Http404, HttpRequest
from django.http.request import split_domain_port
from django_htmx.middleware import HtmxDetails

from essaygrader.accounts.models import User


class Request(HttpRequest):
    """A request as views get it: middleware has already turned away anyone who is not logged in."""

    user: User
    htmx: HtmxDetails


def require_admin(request: Request) -> None:
    if not request.user.is_admin:
        raise Http404


def can_give_links() -> bool:
    """A student's link is printed once and used all term from anywhere, so it needs a fixed HTTPS address."""
    return settings.PRODUCTION


def shareable_url(request: HttpRequest, path: str) -> str:
    """A URL that works from a colleague's computer too, if the site can be reached from there."""
    host, port = split_domain_port(request.get_host())
    if settings.SHARED_HOSTS and host not in settings.SHARED_HOSTS:
        host = settings.SHARED_HOSTS[0]
    return f"{request.scheme}://{host}{':' if port else ''}{port}{path}"
