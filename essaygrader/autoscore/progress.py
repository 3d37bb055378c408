"""How far scoring has got, for pages to show."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from django.db.models import Count, F

from essaygrader.autoscore.inputs import can_score
from essaygrader.autoscore.labels import FAILURES
from essaygrader.autoscore.models import Job, Queue, ScoreSheet, Worker
from essaygrader.exams.models import Essay, Prompt


@dataclass(frozen=True)
class Progress:
    prompt: Prompt
    method: str
    total: int
    jobs: list[Job]
    """Those that are not done."""
    scored_at: datetime | None
    has_worker: bool
    minutes_left: int | None

    @property
    def is_possible(self) -> bool:
        return can_score(self.prompt, self.method)

    @property
    def is_active(self) -> bool:
        return any(job.state != Job.State.FAILED for job in self.jobs)

    @property
    def awaits_models(self) -> bool:
        return any(job.chunk for job in self.jobs)

    @property
    def done(self) -> int:
        return max(0, self.total - sum(len(job.chunk) for job in self.jobs))

    @property
    def download_percent(self) -> int | None:
        running = (job for job in self.jobs if job.state == Job.State.RUNNING)
        return next((job.download_percent for job in running if job.download_percent is not None), None)

    @property
    def failure(self) -> tuple[str, str] | None:
        """What kind of failure, and the details."""
        return next(((str(FAILURES[job.failure]), job.error) for job in self.jobs if job.failure), None)

    @property
    def version(self) -> str:
        return f"{self.scored_at.timestamp():.6f}" if self.scored_at else ""


def progress_of(prompts: Sequence[Prompt], method: str | None = None) -> list[Progress]:
    """By each prompt's own method unless one is named, in the same few queries for any number of prompts."""
    chosen = {"prompt__in": prompts, "method": method or F("prompt__method")}
    jobs = defaultdict(list)
    for job in Job.objects.for_class().filter(**chosen).exclude(state=Job.State.DONE):
        jobs[job.prompt_id].append(job)
    scored_at = dict(ScoreSheet.objects.filter(**chosen).values_list("prompt", "snapshot_at"))
    totals = dict(Essay.objects.filter(prompt__in=prompts).for_machine().values_list("prompt").annotate(Count("pk")))
    queues = Worker.objects.served_queues()
    chunks = Job.objects.for_class().filter(queue=Queue.MODELS)
    waiting = list(chunks.unfinished().values_list("prompt", flat=True))
    recent = chunks.filter(state=Job.State.DONE).order_by("-finished_at")[:9]
    seconds = [taken.total_seconds() for taken in recent.values_list(F("finished_at") - F("started_at"), flat=True)]
    # Chunks run in order, so a prompt is finished when every chunk up to its last one is.
    last_place = {prompt_id: place for place, prompt_id in enumerate(waiting, 1)}

    def minutes_left(prompt: Prompt) -> int | None:
        if not (seconds and prompt.pk in last_place and Queue.MODELS in queues):
            return None
        return math.ceil(last_place[prompt.pk] * median(seconds) / queues.count(Queue.MODELS) / 60)

    return [
        Progress(
            prompt=prompt,
            method=method or prompt.method,
            total=totals.get(prompt.pk, 0),
            jobs=jobs[prompt.pk],
            scored_at=scored_at.get(prompt.pk),
            has_worker=all(job.queue in queues for job in jobs[prompt.pk]),
            minutes_left=minutes_left(prompt),
        )
        for prompt in prompts
    ]
