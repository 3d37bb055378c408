"""Running several methods on one prompt, and setting their scores side by side."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Max
from django.utils.translation import gettext as _

import scoring
from essaygrader.accounts.models import User
from essaygrader.autoscore.labels import METHOD_NAMES, NOTES
from essaygrader.autoscore.models import Job, ScoreSheet, Worker
from essaygrader.autoscore.progress import Progress
from essaygrader.autoscore.queueing import retry_failed
from essaygrader.autoscore.scores import is_outdated
from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.models import MarkRevision
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.agreement.charts import Bar
from essaygrader.results.agreement.descriptions import DESCRIPTIONS, SLOW
from scoring import agreement


@dataclass
class Run:
    """Where one method stands on one prompt."""

    method: str
    progress: Progress
    sheet: ScoreSheet | None
    scores: Mapping[int, Mapping[str, Any]]
    """The stored scores that are not stale, by essay id."""
    missed_marks: bool
    """It learns from marks, and there are newer ones."""

    @property
    def family(self) -> str:
        return self.method.partition("-")[0]

    @property
    def name(self) -> str:
        if layers := self.method.partition("-")[2]:
            return _("BERT without its top layers (bert-%(layers)s)") % {"layers": layers}
        return str(METHOD_NAMES[self.method])

    @property
    def description(self) -> str:
        return str(DESCRIPTIONS[self.family])

    @property
    def is_slow(self) -> bool:
        return self.family in SLOW

    @property
    def notes(self) -> list[str]:
        first = next(iter(self.scores.values()), {})
        return [str(NOTES[code]) for code in first.get("notes", ())]

    @cached_property
    def is_provisional(self) -> bool:
        return any(score.get("is_provisional") for score in self.scores.values())

    @property
    def is_complete(self) -> bool:
        return len(self.scores) == self.progress.total

    @property
    def is_stale(self) -> bool:
        return bool(self.sheet) and not self.progress.jobs and (self.missed_marks or not self.is_complete)

    def has_scores(self, axis: Axis) -> bool:
        """A slow method that is part-way through has none to compare yet."""
        first = next(iter(self.scores.values()), None)
        return first is not None and axis.key in first["scores"] and (self.is_complete or not self.is_provisional)


def load_runs(prompt: Prompt, outcomes: Sequence[Outcome]) -> list[Run]:
    """Every method, with each bert-N that was asked for, in four queries."""
    sheets = {sheet.method: sheet for sheet in prompt.sheets.all()}
    jobs = defaultdict(list)
    for job in prompt.jobs.for_class().exclude(state=Job.State.DONE):
        jobs[job.method].append(job)
    queues = Worker.objects.served_queues()
    last_marked = MarkRevision.objects.filter(essay__prompt=prompt).aggregate(at=Max("at"))["at"]
    essays = [
        (each.essay_id, str(each.essay_id), each.revision)
        for each in outcomes
        if not (each.is_set_aside or each.is_model_answer)
    ]
    runs = []
    for method in dict.fromkeys([*scoring.METHODS, *sorted({prompt.method, *sheets, *jobs})]):
        sheet = sheets.get(method)
        stored = sheet.scores if sheet and not is_outdated(sheet, prompt) else {}
        scores = {
            pk: score
            for pk, key, revision in essays
            if (score := stored.get(key)) and score["essay_revision"] == revision
        }
        progress = Progress(
            prompt=prompt,
            method=method,
            total=len(essays),
            jobs=jobs[method],
            scored_at=sheet.snapshot_at if sheet else None,
            has_worker=all(job.queue in queues for job in jobs[method]),
            minutes_left=None,
        )
        is_older = bool(sheet and last_marked and sheet.snapshot_at < last_marked)
        runs.append(Run(method, progress, sheet, scores, is_older and scoring.get_method(method).learns))
    return runs


class Contender(NamedTuple):
    run: Run
    qwk: float | None
    interval: tuple[float, float] | None
    bar: Bar | None
    whisker: Bar | None


class Comparison(NamedTuple):
    n: int
    contenders: list[Contender]
    """The best first."""
    zero: float
    """Where a QWK of 0 is drawn."""


def final_scores(outcomes: Sequence[Outcome], axis: Axis) -> dict[int, int]:
    """Of the essays that count, by essay id."""
    means = ((each.essay_id, each.means) for each in outcomes if each.in_statistics)
    return {pk: agreement.round_half_up(mean[axis.key]) for pk, mean in means if mean}


def compare(runs: Sequence[Run], outcomes: Sequence[Outcome], axis: Axis) -> Comparison:
    """Each method against the final score, on the essays that all of them have scored."""
    runs, finals = [run for run in runs if run.has_scores(axis)], final_scores(outcomes, axis)
    common = list(set(finals).intersection(*(run.scores for run in runs)))
    human = np.array([finals[pk] for pk in common], dtype=float)
    columns = [np.array([run.scores[pk]["scores"][axis.key] for pk in common], dtype=float) for run in runs]
    intervals = [agreement.qwk_interval(human, column) for column in columns]
    low = min([0, *(interval[0] for interval in intervals if interval)])
    contenders = []
    for run, column, interval in zip(runs, columns, intervals, strict=True):
        qwk = agreement.qwk(human, column)
        bar = None if qwk is None else Bar.between(0, qwk, low, 1)
        contenders.append(Contender(run, qwk, interval, bar, Bar.between(*interval, low, 1) if interval else None))
    contenders.sort(key=lambda each: np.inf if each.qwk is None else -each.qwk)
    return Comparison(len(common), contenders, Bar.between(low, 0, low, 1).size)


def run_methods(prompt: Prompt, methods: Iterable[str]) -> None:
    with changing(prompt.exam_id):
        for method in dict.fromkeys(methods):
            retry_failed(prompt, method)


def change_keeping_runs(prompt: Prompt, actor: User, **fields: Any) -> None:
    """Change the method or its settings. That outdates every method, but repeats none of their slow work."""
    with changing(prompt.exam_id):
        prompt.refresh_from_db()
        runs = load_runs(prompt, load_outcomes([prompt], actor))
        change_prompt(prompt, actor, **fields)
        run_methods(prompt, [run.method for run in runs if run.progress.is_active or (run.sheet and run.is_complete)])
