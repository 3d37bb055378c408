from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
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
