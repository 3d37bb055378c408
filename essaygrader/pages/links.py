"""One-time links are stored as digests, so their maker's session holds them until they are used."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from essaygrader.accounts.models import OneTimeLink, digest
from essaygrader.pages.request import shareable_url

MOST_KEPT = 50


def keep_link(request: HttpRequest, view: str, token: str) -> None:
    kept = [*request.session.get("links", []), (digest(token), reverse(view, args=[token]))]
    request.session["links"] = kept[-MOST_KEPT:]
    request.session.save()  # The second half of a double click may be on its way to the page already.


def links_to_share(request: HttpRequest, links: QuerySet) -> list[tuple[OneTimeLink, str]]:
    """Those of `links` that were made since this login, newest first, each with its URL."""
    paths = dict(request.session.get("links", []))
    unused = links.filter(token_digest__in=paths).order_by("-pk")
    return [(link, shareable_url(request, paths[link.token_digest])) for link in unused]
