"""The life of a job: claimed once, then finished, put back, or failed with a reason."""

import logging
import threading
import time
from contextlib import nullcontext, suppress
from datetime import timedelta

from django.db import Error, InterfaceError, OperationalError, close_old_connections, transaction
from django.utils import timezone

from essaygrader.database import is_busy, is_disk_full
from essaygrader.errors import GoneError
from essaygrader.exams.locking import ExamLockedError, changing, require_unlocked
from essaygrader.jobs.models import Job, JobQuerySet
from essaygrader.workers.handlers import HANDLERS
from scoring import InputError, ResourceError

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
PAUSE = timedelta(seconds=5)
SOONEST_RETRY, LATEST_RETRY = timedelta(minutes=1), timedelta(minutes=30)

# A job that kills this process takes with it the jobs on the other queues, which must not fail for that.
_one_last_try_at_a_time = threading.Lock()

stopping = threading.Event()
"""Set when the process is about to end."""


def work_through(queue: str, worker: str) -> None:
    """Run the queue's jobs in turn, until none is left."""
    try:
        while not stopping.is_set() and (job_id := Job.objects.line(queue).values_list("pk", flat=True).first()):
            run_job(job_id, worker)
    except Exception as error:
        if not (isinstance(error, Error) or is_disk_full(error)):  # The pulse reports those.
            logger.exception("A job was dropped.")
        _let_go(worker, is_blameless=is_busy(error) or is_disk_full(error))


def _let_go(worker: str, is_blameless: bool) -> None:
    """Hand back the job that was interrupted, as soon as that can be noted."""
    mine = Job.objects.running().filter(worker=worker)
    while True:
        with suppress(Error):
            close_old_connections()
            if is_blameless:
                mine.put_back(due_at=timezone.now() + PAUSE)
            else:
                release(mine.all())
            return
        time.sleep(1)


def run_job(job_id: int, worker: str) -> None:
    is_last_try = Job.objects.queued().filter(pk=job_id, attempts__gte=MOST_ATTEMPTS - 1).exists()
    with _one_last_try_at_a_time if is_last_try else nullcontext():
        if job := Job.objects.claim(job_id, worker):
            _attempt(job)


def _attempt(job: Job) -> None:
    handler = HANDLERS[job.kind]
    try:
        if handler.changes_exam and job.exam:
            require_unlocked(job.exam)
        handler.run(job)
    except (ExamLockedError, GoneError):  # Locked or deleted meanwhile: its work is no longer wanted.
        job.delete()
    except (OperationalError, InterfaceError):
        raise  # The database is away, so nothing can be noted yet.
    except ResourceError as error:
        _fail(job, Job.Failure.RESOURCE, str(error))
    except InputError as error:
        _fail(job, Job.Failure.INPUT, str(error))
    except Exception as error:
        if is_disk_full(error):
            raise
        logger.exception("Job %s failed.", job.pk)
        _fail(job, Job.Failure.UNEXPECTED, f"{type(error).__name__}: {error}")


def release(jobs: JobQuerySet) -> None:
    """Queue again the jobs that their worker let go of, but for one that keeps killing workers."""
    for job in jobs:
        if job.attempts < MOST_ATTEMPTS:
            job.this_attempt().requeue()
        else:
            _fail(job, Job.Failure.WORKER_LOST)


def _fail(job: Job, failure: Job.Failure, error: str = "") -> None:
    handler, now = HANDLERS[job.kind], timezone.now()
    job.failure, job.error, job.due_at = failure, error, None
    if handler.retries and failure == Job.Failure.RESOURCE:  # The longer it has been failing, the less often.
        job.due_at = now + min(max((now - job.created_at) / 2, SOONEST_RETRY), LATEST_RETRY)
    try:
        with changing(job.exam_id) if handler.changes_exam and job.exam_id else transaction.atomic():
            if job.this_attempt().fail(failure, error, job.due_at) and handler.after_failure:
                handler.after_failure(job)
    except (ExamLockedError, GoneError):
        job.delete()
