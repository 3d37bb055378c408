"""Running several methods on one prompt, and setting their scores side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Max
from django.utils.translation import gettext as _

import scoring
from essaygrader.accounts.models import User
from essaygrader.autoscore.labels import NOTES, method_label
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.autoscore.progress import ScoringProgress, progress_of_every_method
from essaygrader.autoscore.queueing import retry_failed
from essaygrader.autoscore.scores import is_current
from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.models import MarkRevision
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.agreement.charts import Bar
from scoring import agreement


@dataclass
class Run:
    """Where one method stands on one prompt."""

    method: str
    progress: ScoringProgress
    sheet: ScoreSheet | None
    scores: Mapping[int, Mapping[str, Any]]
    """The stored scores that are not stale, by essay id."""
    has_newer_marks: bool

    @cached_property
    def declared(self) -> scoring.Method:
        return scoring.get_method(self.method)

    @property
    def name(self) -> str:
        return method_label(self.method)

    @property
    def description(self) -> str:
        return _(self.declared.description)

    @property
    def is_slow(self) -> bool:
        return self.declared.is_slow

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
        missed_marks = self.has_newer_marks and self.declared.learns
        return bool(self.sheet) and not self.progress.jobs and (missed_marks or not self.is_complete)

    def has_scores(self, axis: Axis) -> bool:
        """A slow method that is part-way through has none to compare yet."""
        first = next(iter(self.scores.values()), None)
        return first is not None and axis.key in first["scores"] and (self.is_complete or not self.is_provisional)


def load_runs(prompt: Prompt, outcomes: Sequence[Outcome]) -> list[Run]:
    """Every method, with each variant that was asked for."""
    every_method = progress_of_every_method(prompt)
    sheets = {sheet.method: sheet for sheet in prompt.sheets.all()}
    last_marked = MarkRevision.objects.filter(essay__prompt=prompt).aggregate(at=Max("at"))["at"]
    essays = [(str(each.essay_id), each) for each in outcomes if not (each.is_set_aside or each.is_model_answer)]
    runs = []
    for progress in every_method:
        sheet = sheets.get(progress.method)
        scores = {
            outcome.essay_id: score
            for key, outcome in essays
            if sheet and (score := sheet.scores.get(key)) and is_current(score, sheet, outcome)
        }
        is_older = bool(sheet and last_marked and sheet.snapshot_at < last_marked)
        runs.append(Run(progress.method, progress, sheet, scores, is_older))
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
