"""The page for an error that no view expected. It reads nothing from the database, which may be the trouble."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from essaygrader.database import LOCK_SECONDS, is_busy, is_disk_full


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
        advice = _(
            "This could not be saved, but what you saved before is safe. Tell your administrator. "
            "Once there is room on the server's disk, go back and try again."
        )
        return _page(507, _("The disk is full"), advice)
    if is_busy(error):
        advice = _("Another change is taking a long time, so this one was not made. Go back, and try again shortly.")
        return _page(503, _("The server is busy"), advice, {"Retry-After": LOCK_SECONDS})
    advice = _("What you saved before is safe. Go back and try again; if it keeps happening, tell your administrator.")
    return _page(500, _("Something went wrong"), advice)


def _page(status: int, heading: str, advice: str, headers: dict[str, int] | None = None) -> HttpResponse:
    page = render_to_string("500.html", {"heading": heading, "advice": advice})
    return HttpResponse(page, status=status, headers=headers)
