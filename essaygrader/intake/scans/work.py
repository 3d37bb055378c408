"""Asking the workers to get on with an exam's scans. The rows themselves say what is left to do."""

import time
from collections.abc import Callable
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from essaygrader.exams.locking import changing
from essaygrader.intake.scans.models import Cut, Page, ScanFile, Stack
from essaygrader.jobs.models import Job, Queue, Worker, enqueue

TURN_SECONDS = 10
KINDS = (Job.Kind.READ_SCANS, Job.Kind.FIT_PAGES, Job.Kind.DRAFT_TEXTS)


def left_to_do(exam_id: int, kind: str) -> QuerySet:
    if kind == Job.Kind.READ_SCANS:
        return ScanFile.objects.filter(stack__exam=exam_id, state=ScanFile.State.WAITING)
    if kind == Job.Kind.FIT_PAGES:
        return Page.objects.filter(stack__exam=exam_id).unfitted()
    return Cut.objects.filter(page__stack__exam=exam_id).undrafted()


def request_work(exam_id: int) -> None:
    """Call it inside `changing`, after any change that may leave something to do."""
    jobs = Job.objects.filter(exam=exam_id, kind__in=KINDS)
    jobs.failed().delete()
    queued = set(jobs.queued().values_list("kind", flat=True))
    wanted = [kind for kind in KINDS if kind not in queued and left_to_do(exam_id, kind).exists()]
    enqueue([Job(kind=kind, queue=Queue.BULK, exam_id=exam_id) for kind in wanted])


def resume(exam_id: int) -> None:
    with changing(exam_id):
        request_work(exam_id)


class Turn:
    """A job's time on its queue."""

    def __init__(self, job: Job) -> None:
        self.job, self.began = job, time.monotonic()

    @property
    def is_over(self) -> bool:
        """It goes on for as long as nothing else waits."""
        return time.monotonic() - self.began > TURN_SECONDS and Job.objects.line(self.job.queue).exists()


def take_turn(job: Job, step: Callable[[QuerySet, Turn], None]) -> None:
    """Take steps while there is time, and leave the rest to a new job at the back of the queue."""
    turn = Turn(job)
    while not turn.is_over and (left := left_to_do(job.exam_pk, job.kind)).exists():
        step(left, turn)
    with changing(job.exam_pk):
        if job.finish():
            request_work(job.exam_pk)


class StackProgress(NamedTuple):
    files: int
    pages_read: int
    page_count: int
    """Of the files that wait, as far as they have been counted."""
    unfitted: int
    undrafted: int
    is_stalled: bool = False
    has_worker: bool = True

    @property
    def is_reading(self) -> bool:
        """More papers are about to be shown."""
        return bool(self.files or self.unfitted)

    @property
    def is_busy(self) -> bool:
        return self.is_reading or bool(self.undrafted)


def progress_of(stack: Stack) -> StackProgress:
    has_job = Job.objects.unfinished().filter(exam=stack.exam_id, kind__in=KINDS).exists()
    files = stack.files.filter(state=ScanFile.State.WAITING)
    pages = files.aggregate(read=Sum("pages_read", default=0), count=Sum("page_count", default=0))
    unfitted, undrafted = stack.pages.unfitted().count(), Cut.objects.filter(page__stack=stack).undrafted().count()
    progress = StackProgress(files.count(), pages["read"], pages["count"], unfitted, undrafted)
    if not progress.is_busy:
        return progress
    return progress._replace(is_stalled=not has_job, has_worker=Queue.BULK in Worker.objects.served_queues())
