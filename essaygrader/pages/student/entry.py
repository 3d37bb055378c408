"""From a personal link to a student's pages.

The link's secret follows its #, so it is in no request line. The entry page posts it, and gets a cookie that is
sent to that student's pages alone.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from essaygrader.term.models import Link

COOKIE = "link"
TOKEN = re.compile("[0-9a-f]{32}")


@login_not_required
def enter(request: HttpRequest) -> HttpResponse:
    typed = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", request.POST.get("code", "")[:300])).lower()
    if link := _link_with(typed.rpartition("#")[2]):
        return let_in(link)
    return render(request, "student/enter.html", {"is_unknown": bool(typed)}, status=404 if typed else 200)


def let_in(link: Link) -> HttpResponse:
    response = redirect("student:home", link.pk)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, link.token, path=response["Location"], secure=secure, httponly=True, samesite="Lax")
    return response


def by_link(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give the view the link in place of the student's id. Without it, every id leads alike to the entry page."""

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, student_id: int, **rest: object) -> HttpResponse:
        link = _link_with(request.COOKIES.get(COOKIE, ""))
        return view(request, link, **rest) if link and link.pk == student_id else redirect("student:enter")

    return guarded


def _link_with(token: str) -> Link | None:
    links = Link.objects.select_related("student__exam")
    return links.filter(token=token).first() if TOKEN.fullmatch(token) else None
