from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Self

from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from essaygrader.exams.models import Exam, Prompt
from essaygrader.jobs.outbox import wake


class Queue(models.TextChoices):
    """A worker has a thread for each, so nothing on one waits for another."""

    QUICK = "quick"
    BULK = "bulk"
    MODELS = "models"
    LLM = "llm"


# Several times what a job takes there.
SECONDS_PER_TURN: dict[str, int] = {Queue.QUICK: 3, Queue.BULK: 3, Queue.MODELS: 60, Queue.LLM: 10}


def turn_after(queue: str, backlog: int) -> datetime:
    """The more work an exam has waiting, the later its turn. So small ones overtake, but only for so long."""
    return timezone.now() + timedelta(seconds=backlog * SECONDS_PER_TURN[queue])


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=timezone.now() - timedelta(seconds=settings.WORKER_TIMEOUT))

    def served_queues(self) -> list[str]:
        """Each queue's name, once for every live worker on it."""
        return [queue for each in self.alive().values_list("queues", flat=True) for queue in each]


class Worker(models.Model):
    """A worker's sign of life."""

    name = models.CharField(max_length=300, unique=True)
    queues = models.JSONField()
    loaded_models = models.JSONField(default=list)
    seen_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    class Meta:
        app_label = "autoscore"  # Its table and migrations belong to that app.


class JobQuerySet(models.QuerySet["Job"]):
    def queued(self) -> Self:
        return self.filter(state=Job.State.QUEUED)

    def running(self) -> Self:
        return self.filter(state=Job.State.RUNNING)

    def unfinished(self) -> Self:
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def failed(self) -> Self:
        return self.filter(state=Job.State.FAILED)

    def for_class(self) -> Self:
        return self.filter(kind__in=[Job.Kind.SCORE_CLASS, Job.Kind.MEASURE_CHUNK])

    def chunks(self) -> Self:
        return self.filter(kind=Job.Kind.MEASURE_CHUNK)

    def abandoned(self) -> Self:
        return self.running().exclude(worker__in=Worker.objects.alive().values("name"))

    def in_turn(self) -> Self:
        return self.order_by("priority", "turn_at", "id")

    def line(self, queue: str) -> Self:
        """What a worker on this queue may take now, the next first."""
        return self.queued().filter(Q(due_at=None) | Q(due_at__lte=timezone.now()), queue=queue).in_turn()

    def claim(self, job_id: int, worker: str) -> "Job | None":
        """Take a job, unless another worker has."""
        taken = self.queued().filter(pk=job_id)
        if taken.update(state=Job.State.RUNNING, worker=worker, attempts=F("attempts") + 1, started_at=timezone.now()):
            return self.select_related("exam").filter(pk=job_id).first()
        return None

    def requeue(self, **changes: Any) -> int:
        return self.update(state=Job.State.QUEUED, items_done=0, download_percent=None, **changes)

    def put_back(self, **changes: Any) -> int:
        """Queue running jobs again, through no fault of theirs: it is not one of their tries."""
        return self.running().requeue(attempts=F("attempts") - 1, **changes)

    def fail(self, failure: str, error: str, retry_at: datetime | None) -> int:
        return self.update(
            state=Job.State.FAILED,
            failure=failure,
            error=error,
            items_done=0,
            finished_at=timezone.now(),
            due_at=retry_at,
        )


class Job(models.Model):
    """The truth about a piece of work. The broker only wakes a worker, which takes the next job from here."""

    class Kind(models.TextChoices):
        """Each has its entry in `workers.handlers`."""

        READ_SCANS = "read_scans"
        FIT_PAGES = "fit_pages"
        DRAFT_TEXTS = "draft_texts"
        SCORE_CLASS = "score_class"
        MEASURE_CHUNK = "measure_chunk"
        SCORE_TRIAL = "score_trial"
        READ_PRACTICE = "read_practice"
        CHECK_LLM = "check_llm"
        READ_WITH_LLM = "read_with_llm"

    class Priority(models.IntegerChoices):
        WATCHED = 0
        NORMAL = 1
        RETRY = 2

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Failure(models.TextChoices):
        RESOURCE = "resource"
        INPUT = "input"
        WORKER_LOST = "worker_lost"
        UNEXPECTED = "unexpected"

    kind = models.CharField(max_length=30)
    exam = models.ForeignKey(Exam, null=True, on_delete=models.CASCADE, related_name="jobs")
    queue = models.CharField(max_length=10, choices=Queue)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    turn_at = models.DateTimeField(default=timezone.now, help_text="Orders the jobs of one priority.")
    due_at = models.DateTimeField(null=True, help_text="It waits until then. A failed job is then tried again.")

    # What the kinds that score work on.
    prompt = models.ForeignKey(Prompt, null=True, on_delete=models.CASCADE, related_name="jobs")
    method = models.CharField(max_length=20, blank=True)
    trial = models.ForeignKey("autoscore.Trial", null=True, on_delete=models.CASCADE, related_name="jobs")
    chunk = models.JSONField(default=dict, help_text="The digest of the inputs to measure, by essay id.")
    prompt_revision = models.PositiveIntegerField(default=0)
    setup = models.CharField(
        max_length=32, blank=True, help_text="A digest of the prompt and the models to measure with."
    )

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    items_done = models.PositiveIntegerField(default=0, help_text="How far the running attempt has got.")
    download_percent = models.PositiveSmallIntegerField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True, help_text="Kept while it is tried again.")
    error = models.TextField(blank=True)
    is_dismissed = models.BooleanField(default=False, help_text="A teacher has put the notice of its failure away.")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        app_label = "autoscore"  # Its table and migrations belong to that app.
        ordering = ["id"]

    @property
    def exam_pk(self) -> int:
        """For the kinds that have an exam, which is all but CHECK_LLM."""
        assert self.exam_id
        return self.exam_id

    def this_attempt(self) -> JobQuerySet:
        """Empty once the job was deleted, or given to another worker because this one fell silent."""
        return Job.objects.running().filter(pk=self.pk, worker=self.worker, started_at=self.started_at)

    def finish(self) -> bool:
        """Call it in the transaction that stores the job's results, and store them only if it says so."""
        return bool(self.this_attempt().update(state=Job.State.DONE, failure="", error="", finished_at=timezone.now()))

    def is_overtaken(self) -> bool:
        """A long job asks this between its slices. If so, it stores what it has, and puts itself back."""
        first = Job.objects.line(self.queue).values_list("priority", "turn_at").first()
        return first is not None and first < (self.priority, self.turn_at)

    def note_download(self, stage: str, done: int, total: int) -> None:
        percent = 100 * done // total if stage == "download" and done < total else None
        if percent != self.download_percent:
            self.download_percent = percent
            self.this_attempt().update(download_percent=percent)


def enqueue(jobs: Sequence[Job]) -> None:
    """Add jobs of one exam and one queue. Workers are woken once the transaction commits."""
    if jobs:
        queue = jobs[0].queue
        waiting = Job.objects.unfinished().filter(exam=jobs[0].exam_id, queue=queue).count()
        turn_at = turn_after(queue, waiting + len(jobs))
        for job in jobs:
            job.turn_at = turn_at
        Job.objects.bulk_create(jobs)
        transaction.on_commit(partial(wake, queue, len(jobs)))
