"""Chores that no one asks for."""

from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from essaygrader.autoscore.llm.checking import check_if_new
from essaygrader.autoscore.models import Trial
from essaygrader.autoscore.queueing import rescore_outdated
from essaygrader.database import erase_deleted
from essaygrader.intake.models import Upload
from essaygrader.intake.scans.receiving import forget_unfinished_files
from essaygrader.intake.seating import seat_abandoned_essays
from essaygrader.jobs.models import Job, JobQuerySet, Worker

TIDY_SECONDS = 30
KEPT_FOR = timedelta(days=1)


class Housekeeper:
    has_caught_up = False

    def tidy(self) -> None:
        if not self.has_caught_up:  # A new start may have brought another version, or other models.
            rescore_outdated()
            _retry(Job.objects.failed().exclude(due_at=None))
            check_if_new()
            self.has_caught_up = True
        _retry(Job.objects.failed().filter(due_at__lte=timezone.now()))
        seat_abandoned_essays()
        _forget_the_past()
        erase_deleted()


def _retry(failed: JobQuerySet) -> None:
    failed.requeue(priority=Job.Priority.RETRY, attempts=0, due_at=None)


def _forget_the_past() -> None:
    long_ago = timezone.now() - KEPT_FOR
    call_command("clearsessions")
    Upload.objects.expired().delete()
    forget_unfinished_files()
    Worker.objects.filter(seen_at__lt=long_ago).delete()
    Trial.objects.filter(jobs__finished_at__lt=long_ago).delete()
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=long_ago).delete()
