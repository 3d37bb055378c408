"""The life of a job: claimed once, then finished or failed with a reason."""

import logging
import threading
from contextlib import nullcontext, suppress

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from essaygrader.autoscore.chunks import measure_chunk
from essaygrader.autoscore.class_scoring import score_class
from essaygrader.autoscore.models import MOST_ATTEMPTS, Job, JobQuerySet, Queue
from essaygrader.autoscore.queueing import score_when_measured
from essaygrader.autoscore.trials import score_trial
from essaygrader.errors import GoneError
from essaygrader.exams.locking import ExamLockedError, changing
from scoring import InputError, ResourceError

logger = logging.getLogger(__name__)

# A job that kills this process takes with it the job on the other queue, which must not fail for that.
_one_last_try_at_a_time = threading.Lock()


def run_job(job_id: int, worker: str) -> None:
    is_last_try = Job.objects.queued().filter(pk=job_id, attempts__gte=MOST_ATTEMPTS - 1).exists()
    with _one_last_try_at_a_time if is_last_try else nullcontext():
        if job := Job.objects.claim(job_id, worker):
            _attempt(job)


def _attempt(job: Job) -> None:
    try:
        if job.trial:
            score_trial(job, job.trial)
        elif job.prompt.exam.locked_at:
            job.delete()
        elif job.queue == Queue.MODELS:
            measure_chunk(job)
        else:
            score_class(job)
    except (ExamLockedError, GoneError):  # Locked or deleted meanwhile: its scores are no longer wanted.
        job.delete()
    except (OperationalError, InterfaceError):
        raise  # The database is away, so nothing can be noted. The worker releases the job when it is back.
    except (ResourceError, InputError) as error:
        failure = Job.Failure.RESOURCE if isinstance(error, ResourceError) else Job.Failure.INPUT
        if _fail(job.this_attempt(), failure, str(error)) and job.chunk:
            # The other chunks would fail alike, each after its own time-out.
            _fail(job.prompt.jobs.queued().filter(method=job.method, queue=job.queue), failure, str(error))
    except Exception as error:
        logger.exception("Job %s failed.", job.pk)
        _fail(job.this_attempt(), Job.Failure.UNEXPECTED, f"{type(error).__name__}: {error}")


def release(jobs: JobQuerySet) -> None:
    """Queue again the jobs that their worker let go of, but for one that keeps killing workers."""
    if jobs.exists():
        _fail(jobs.filter(attempts__gte=MOST_ATTEMPTS), Job.Failure.WORKER_LOST)
        jobs.filter(attempts__lt=MOST_ATTEMPTS).update(state=Job.State.QUEUED, download_percent=None)


def _fail(jobs: JobQuerySet, failure: Job.Failure, error: str = "") -> int:
    failed = {"state": Job.State.FAILED, "failure": failure, "error": error, "finished_at": timezone.now()}
    chunks = jobs.for_class().filter(queue=Queue.MODELS).select_related("prompt")
    count = 0
    for prompt, method in {(job.prompt, job.method) for job in chunks}:
        with suppress(ExamLockedError, GoneError), changing(prompt.exam_id):
            if changed := chunks.filter(prompt=prompt, method=method).update(**failed):
                count += changed
                score_when_measured(prompt, method)  # What the other chunks measured still counts.
    return count + jobs.update(**failed)
