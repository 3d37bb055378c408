from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Prompt

MOST_ATTEMPTS = 3


class Queue(models.TextChoices):
    QUICK = "quick"
    MODELS = "models"


def silent_since() -> datetime:
    return timezone.now() - timedelta(seconds=settings.WORKER_TIMEOUT)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=silent_since())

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


class Trial(models.Model):
    """An answer that a teacher typed to see how it would score."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="trials")
    author = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    text = models.TextField()
    prompt_revision = models.PositiveIntegerField(null=True)
    measurement = models.JSONField(null=True)
    score = models.JSONField(null=True, help_text="A MachineScore.")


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
        return self.filter(trial=None)

    def abandoned(self) -> Self:
        return self.running().exclude(worker__in=Worker.objects.alive().values("name"))

    def claim(self, job_id: int, worker: str) -> "Job | None":
        """Take a job, unless another worker has: a message may arrive any number of times."""
        taken = self.queued().filter(pk=job_id)
        if taken.update(
            state=Job.State.RUNNING, worker=worker, attempts=models.F("attempts") + 1, started_at=timezone.now()
        ):
            return self.select_related("prompt__exam", "trial").filter(pk=job_id).first()
        return None


class Job(models.Model):
    """The truth about a piece of scoring work. The broker only carries its id.

    On the quick queue it scores a whole class; on the models queue it measures a chunk of essays.
    """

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

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="jobs")
    method = models.CharField(max_length=20)
    queue = models.CharField(max_length=10, choices=Queue)
    trial = models.ForeignKey(Trial, null=True, on_delete=models.CASCADE, related_name="jobs")
    chunk = models.JSONField(default=dict, help_text="The digest of the inputs to measure, by essay id.")
    prompt_revision = models.PositiveIntegerField(default=0)
    setup = models.CharField(
        max_length=32, blank=True, help_text="A digest of the prompt and the models to measure with."
    )
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    download_percent = models.PositiveSmallIntegerField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def this_attempt(self) -> JobQuerySet:
        """Empty once the job was deleted, or given to another worker because this one fell silent."""
        return Job.objects.running().filter(pk=self.pk, worker=self.worker, attempts=self.attempts)

    def finish(self) -> bool:
        """Call it in the transaction that stores the job's results, and store them only if it says so."""
        return bool(self.this_attempt().update(state=Job.State.DONE, finished_at=timezone.now()))

    def note_progress(self, stage: str, done: int, total: int) -> None:
        percent = 100 * done // total if stage == "download" and done < total else None
        if percent != self.download_percent:
            self.download_percent = percent
            self.this_attempt().update(download_percent=percent)


class Measurement(models.Model):
    """The slow half of scoring one essay, kept so that it is done once."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="measurements")
    method = models.CharField(max_length=20)
    setup = models.CharField(max_length=32, help_text="A digest of the prompt and the models.")
    inputs = models.CharField(max_length=32, help_text="A digest of those and the essay.")
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "method", "setup"], name="measured_once")]


class ScoreSheet(models.Model):
    """One method's scores for one prompt. Each depends on the whole class, so they are replaced together."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="sheets")
    method = models.CharField(max_length=20)
    prompt_revision = models.PositiveIntegerField()
    resources = models.JSONField(help_text="The program's version, and the dictionary and models that were set.")
    models_used = models.JSONField(default=list)
    snapshot_at = models.DateTimeField(help_text="When its inputs were read.")
    scores = models.JSONField(help_text="A MachineScore by essay id.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "method"], name="one_sheet_per_method")]
