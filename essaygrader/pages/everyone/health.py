from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from essaygrader.database import has_room
from essaygrader.jobs.models import Worker


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        fault = None if Worker.objects.alive().exists() else "no worker"
    except Error:
        fault = "no database"
    if not has_room():
        fault = "disk full"
    return HttpResponse(fault or "ok", content_type="text/plain", status=503 if fault else 200)


@login_not_required
@require_safe
@ensure_csrf_cookie
def connection(request: HttpRequest) -> HttpResponse:
    """A page asks this before it sends a form."""
    return HttpResponse(status=204 if request.user.is_authenticated else 401)
