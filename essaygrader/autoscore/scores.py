"""Stored machine scores, as pages read them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from essaygrader.autoscore.inputs import resources
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.autoscore.ticks import MachineTick, coverage_of, likeliest_tick, machine_ticks
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.scheme import TOTAL
from essaygrader.marking.marks import is_complete
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.points import completed
from scoring import Coverage, Result


@dataclass(slots=True)
class MachineScore:
    """One essay's machine score. The mappings are by axis key, and lack the axes that only people mark."""

    scores: Mapping[str, int]
    values: Mapping[str, float]
    uncertainties: Mapping[str, float]
    """On the rubric's axes. `likely_errors` has the total's too."""
    essay_revision: int
    is_provisional: bool = False
    similarity: float | None = None
    flags: Sequence[str] = ()
    coverage: Sequence[str] = ()
    chances: Sequence[Sequence[float]] = ()
    twin_id: int | None = None
    details: Mapping[str, float] | None = None
    notes: Sequence[str] = ()
    is_from_draft: bool = False
    """The text was the machine's own reading of a scan, which no one had checked."""
    is_stale: bool = False
    ticked_from: tuple[Prompt, Sequence[str]] | None = None
    """Where its verdicts were made ticks: the prompt, and the verdicts as they were."""

    @property
    def ticks(self) -> Mapping[str, MachineTick]:
        """By key, with how sure it is of each. It is worked out when asked for, as few pages do."""
        if not self.ticked_from:
            return {}
        prompt, verdicts = self.ticked_from
        return machine_ticks(prompt.scheme.key_points, verdicts, self.chances)

    @property
    def likely_errors(self) -> Mapping[str, float]:
        if not self.ticked_from or TOTAL not in self.scores:
            return self.uncertainties
        prompt, ticks = self.ticked_from[0], self.ticks
        spread = math.sqrt(sum(ticks[point.key].variance(point) for point in prompt.scheme.key_points))
        return {**self.uncertainties, TOTAL: round(spread * prompt.scaling, 3)}

    @property
    def is_settled(self) -> bool:
        return not (self.is_provisional or self.is_stale)

    @property
    def verdicts(self) -> Result:
        """What it says of the key points, as the library gave it."""
        return Result(coverage=tuple(map(Coverage, self.coverage)), chances=tuple(map(tuple, self.chances)))


def as_stored(axes: Sequence[Axis], results: Sequence[Result], **more: Any) -> dict[str, Any]:
    """The arguments of a MachineScore, from one essay's result on each axis, or its only result if there is none."""
    by_key = {axis.key: result for axis, result in zip(axes, results, strict=False)}
    first = results[0]
    optional = {
        "similarity": first.similarity,
        "flags": list(dict.fromkeys(flag for result in results for flag in result.flags)),
        "coverage": first.coverage,
        "chances": first.chances,
        "details": dict(first.details),
        "notes": first.notes,
        **more,
    }
    return {
        "scores": {key: result.score for key, result in by_key.items()},
        "values": {key: round(result.value or 0, 4) for key, result in by_key.items()},
        "uncertainties": {
            key: round(result.uncertainty, 3) for key, result in by_key.items() if result.uncertainty is not None
        },
        **{name: value for name, value in optional.items() if value or value == 0},
    }


def load_machine_scores(outcomes: Sequence[Outcome], method: str | None = None) -> dict[int, MachineScore]:
    """By essay id, from each prompt's own method unless one is named, in one query.

    An essay that is hidden from the viewer, set aside or used as a model answer has none.
    """
    prompts = {outcome.prompt.pk: outcome.prompt for outcome in outcomes}
    sheets = ScoreSheet.objects.filter(prompt__in=prompts, method=method or F("prompt__method"))
    return read_sheets(sheets, outcomes)


def read_sheets(sheets: Iterable[ScoreSheet], outcomes: Sequence[Outcome]) -> dict[int, MachineScore]:
    """The same from sheets that are already loaded, at most one for each prompt."""
    by_prompt = {sheet.prompt_id: sheet for sheet in sheets}
    found = {}
    for outcome in outcomes:
        sheet = by_prompt.get(outcome.prompt.pk)
        if not sheet or not outcome.shows_machine_score or outcome.is_set_aside or outcome.is_model_answer:
            continue
        if stored := sheet.scores.get(str(outcome.essay_id)):
            score = found[outcome.essay_id] = MachineScore(**stored)
            score.is_stale = not is_current(stored, sheet, outcome)
            if outcome.prompt.scheme.key_points and not score.is_stale:
                add_ticks(score, outcome.prompt, outcome.presets)
    return found


def add_ticks(score: MachineScore, prompt: Prompt, presets: Scores) -> None:
    """Its ticks and their total are worked out on each read, so a key point's new value needs no scoring."""
    points, verdicts = prompt.scheme.key_points, score.coverage
    if len(verdicts) != len(points):  # They are not on these key points.
        score.coverage = []
        return
    scores, values, coverage = dict(score.scores), dict(score.values), []
    for point, verdict, chances in zip(points, verdicts, score.chances or [()] * len(points), strict=True):
        tick = scores[point.key] = values[point.key] = likeliest_tick(point, verdict, chances)
        coverage.append(coverage_of(tick, verdict))  # So that its reasons say what its ticks do.
    if is_complete(prompt.rubric_axes, scores):
        scores = completed(prompt, scores, presets)
        values[TOTAL] = scores[TOTAL]
    score.scores, score.values, score.coverage, score.ticked_from = scores, values, coverage, (prompt, verdicts)


def is_current(stored: Mapping[str, Any], sheet: ScoreSheet, outcome: Outcome) -> bool:
    """Whether one of a sheet's scores was given to the essay and the prompt as they are now."""
    scored = stored["essay_revision"], stored.get("is_from_draft", False)
    return scored == (outcome.revision, outcome.is_unchecked) and not is_outdated(sheet, outcome.prompt)


def is_outdated(sheet: ScoreSheet, prompt: Prompt) -> bool:
    # A locked exam's scores are frozen, whatever the installation changes to.
    has_other_resources = sheet.resources != resources(sheet.method) and not prompt.exam.locked_at
    return sheet.prompt_revision != prompt.revision or has_other_resources
