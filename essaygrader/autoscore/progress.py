"""How far scoring has got, for pages to show.

Read it before the scores that it is shown beside. Read after them, it could say that all is done, and the page would
never fetch the scores that were stored in between.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import Any

from django.db.models import Count, F

import scoring
from essaygrader.autoscore.inputs import can_score
from essaygrader.autoscore.labels import FAILURES
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.exams.models import Essay, Prompt
from essaygrader.jobs.models import Job, Queue, Worker

Key = tuple[int, str]
"""A prompt's id, and a method's name."""


@dataclass(frozen=True)
class ScoringProgress:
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
    def shows_rough_scores(self) -> bool:
        return self.awaits_models and bool(scoring.get_method(self.method).optional_resources)

    @property
    def done(self) -> int:
        return max(0, self.total - sum(len(job.chunk) - job.items_done for job in self.jobs))

    @property
    def download_percent(self) -> int | None:
        running = (job for job in self.jobs if job.state == Job.State.RUNNING)
        return next((job.download_percent for job in running if job.download_percent is not None), None)

    @property
    def failed_job(self) -> Job | None:
        """It may be waiting for another try, or having one. One that has not been dismissed comes first."""
        return min((job for job in self.jobs if job.failure), key=lambda job: job.is_dismissed, default=None)

    @property
    def failure(self) -> str:
        """What to tell the teacher, unless they have put it away."""
        job = self.failed_job
        return str(FAILURES[job.failure]) if job and not job.is_dismissed else ""

    @property
    def will_retry(self) -> bool:
        return any(job.failure and (job.due_at or job.state != Job.State.FAILED) for job in self.jobs)

    @property
    def poll_interval(self) -> str:
        """How often a page should ask again, if at all."""
        if self.is_active:
            return "2s" if self.awaits_models else "500ms"
        return "15s" if self.will_retry else ""

    @property
    def version(self) -> str:
        return f"{self.scored_at.timestamp():.6f}" if self.scored_at else ""


def progress_of(prompts: Sequence[Prompt], method: str | None = None) -> list[ScoringProgress]:
    """By each prompt's own method unless one is named, in the same few queries for any number of prompts."""
    work = _Work(prompts, method=method or F("prompt__method"))
    return [work.progress(prompt, method or prompt.method) for prompt in prompts]


def progress_of_every_method(prompt: Prompt) -> list[ScoringProgress]:
    """The library's methods, and then each variant of one that was asked for."""
    work = _Work([prompt])
    asked_for = {prompt.method, *(method for _, method in [*work.jobs, *work.scored_at])}
    return [work.progress(prompt, method) for method in dict.fromkeys([*scoring.METHODS, *sorted(asked_for)])]


class _Work:
    def __init__(self, prompts: Sequence[Prompt], **chosen: Any) -> None:
        self.jobs: dict[Key, list[Job]] = defaultdict(list)
        for job in Job.objects.for_class().filter(prompt__in=prompts, **chosen).exclude(state=Job.State.DONE):
            self.jobs[job.prompt_id or 0, job.method].append(job)
        sheets = ScoreSheet.objects.filter(prompt__in=prompts, **chosen).values_list("prompt", "method", "snapshot_at")
        self.scored_at = {(prompt_id, method): at for prompt_id, method, at in sheets}
        essays = Essay.objects.filter(prompt__in=prompts).for_machine()
        self.totals = dict(essays.values_list("prompt").annotate(Count("pk")))
        self.queues = Worker.objects.served_queues() if self.jobs else []
        self.minutes_left = _minutes_left(self.queues.count(Queue.MODELS)) if self.jobs else {}

    def progress(self, prompt: Prompt, method: str) -> ScoringProgress:
        key = prompt.pk, method
        jobs = self.jobs.get(key, [])
        return ScoringProgress(
            prompt=prompt,
            method=method,
            total=self.totals.get(prompt.pk, 0),
            jobs=jobs,
            scored_at=self.scored_at.get(key),
            has_worker=all(job.queue in self.queues for job in jobs),
            minutes_left=self.minutes_left.get(key),
        )


def _minutes_left(workers: int) -> dict[Key, int]:
    """A class is finished when every chunk up to its last one is."""
    waiting = Job.objects.chunks().unfinished().in_turn().values_list("prompt", "method")
    last_place = {key: place for place, key in enumerate(waiting, 1)}
    recent = Job.objects.chunks().filter(state=Job.State.DONE).order_by("-finished_at")[:9]
    seconds = [taken.total_seconds() for taken in recent.values_list(F("finished_at") - F("started_at"), flat=True)]
    if not (seconds and workers):
        return {}
    return {key: math.ceil(place * median(seconds) / workers / 60) for key, place in last_place.items()}
