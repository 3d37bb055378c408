"""How much a request may carry. It is checked before the body is parsed, which costs many times its size."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

View = TypeVar("View", bound=Callable[..., Any])

BEFORE_LOGIN_BYTES = 100 * 2**10
FORM_BYTES = 2 * 2**20  # The longest essay, percent-encoded, fits eight times.


def takes_files(view: View) -> View:
    """Let this view have a large multipart body, from someone who is logged in."""
    view.takes_files = True  # type: ignore[attr-defined]
    return view


class BodyLimits(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *details: Any) -> HttpResponse | None:
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        if size > BEFORE_LOGIN_BYTES and size > _limit(request, view):
            return render(request, "413.html", {"size": size}, status=413)
        return None


def _limit(request: HttpRequest, view: Callable[..., Any]) -> int:
    if not request.user.is_authenticated:
        return BEFORE_LOGIN_BYTES
    if getattr(view, "takes_files", False) and request.content_type == "multipart/form-data":
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return FORM_BYTES
