"""The status page, and the download of a backup."""

from tempfile import TemporaryFile

from django.conf import settings
from django.db import connection
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from essaygrader import __version__
from essaygrader.autoscore.llm.checking import start_afresh
from essaygrader.autoscore.llm.state import server_state
from essaygrader.database import LOW_BYTES, free_bytes
from essaygrader.jobs.models import Job, Worker
from essaygrader.operations.backup import backup_name, backups_folder, write_backup
from essaygrader.operations.daily import daily_backups
from essaygrader.operations.health import broker_answers, queue_states
from essaygrader.operations.models import Backup, note_backup
from essaygrader.pages.request import Request, require_admin

FAILURES_SHOWN = 20


@require_safe
def status(request: Request) -> HttpResponse:
    require_admin(request)
    workers = list(Worker.objects.alive().order_by("name"))
    failed, free = Job.objects.for_class().exclude(failure=""), free_bytes()
    context = {
        "version": __version__,
        "database": connection.display_name,
        "free_bytes": free,
        "is_short_of_room": free < LOW_BYTES,
        "uses_redis": bool(settings.REDIS_URL),
        "broker_answers": broker_answers(),
        "queues": queue_states(workers),
        "workers": workers,
        "llm": server_state(),
        "failed_count": failed.count(),
        "failed": failed.select_related("prompt__exam").order_by("-finished_at")[:FAILURES_SHOWN],
        "backup": Backup.objects.order_by("made_at").last(),
        "daily_kept": settings.DAILY_BACKUPS,
        "last_daily": max(daily_backups(), default=None),
        "backups_folder": backups_folder(),
    }
    return render(request, "admin/status.html", context)


@require_POST
def check_llm(request: Request) -> HttpResponse:
    require_admin(request)
    start_afresh()
    return redirect("admin:status")


@require_safe
def download_backup(request: Request) -> FileResponse:
    require_admin(request)
    # Finished before it is sent, so that a failure is an error page and not a file that stops half-way.
    file = TemporaryFile(dir=settings.DATA)  # noqa: SIM115 (the response closes it)
    write_backup(file)
    file.seek(0)
    note_backup(Backup.Occasion.DOWNLOAD)
    return FileResponse(file, as_attachment=True, filename=backup_name(), content_type="application/octet-stream")
