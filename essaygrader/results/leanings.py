"""Who marks strictly or leniently: on the calibration papers, and as marking goes on.

A lean is the mean of a rater's points less other people's for the same essays, as a share of full marks.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from django.db.models import Min

from essaygrader.accounts.models import User
from essaygrader.exams.models import Prompt
from essaygrader.marking.calibration import Cell, cells_of
from essaygrader.marking.models import CalibrationPaper, MarkRevision
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.points import earned
from essaygrader.marking.sightings import note_seen

NOTICEABLE = 0.05
FAR = 0.15
FEWEST_IN_STRETCH = 10
MOST_STRETCHES = 10


def direction(lean: float, least: float = NOTICEABLE) -> str:
    return "" if abs(lean) < least else "lenient" if lean > 0 else "strict"


class Paper(NamedTuple):
    outcome: Outcome
    is_in_use: bool
    marks: dict[int | None, Cell]
    agreed: Cell | None

    def gap(self, rater_id: int) -> float | None:
        """In points, from the agreed scores, or until there are any from the other raters' mean."""
        others = [self.agreed] if self.agreed else [cell for pk, cell in self.marks.items() if pk != rater_id]
        if rater_id not in self.marks or not others:
            return None
        return self.marks[rater_id].points - fmean(cell.points for cell in others)


class GridRow(NamedTuple):
    name: str
    cells: list[tuple[Cell | None, str]]
    """For each paper: the mark, and its direction if it is far off."""
    lean: float | None
    """In points."""
    direction: str


class Grid(NamedTuple):
    prompt: Prompt
    papers: list[Paper]
    rows: list[GridRow]


def grids(outcomes: Sequence[Outcome], raters: dict[int, str], viewer: User) -> list[Grid]:
    """Raters by papers, for each prompt that has any. A paper that the viewer has yet to mark shows nothing."""
    prompts = {outcome.prompt.pk: outcome.prompt for outcome in outcomes}
    chosen = {paper.essay_id: paper for paper in CalibrationPaper.objects.filter(essay__prompt__in=prompts)}
    papers = defaultdict(list)
    for outcome in outcomes:
        if row := chosen.get(outcome.essay_id):
            cells = cells_of(outcome) if row.is_in_use or outcome.is_hidden else [Cell(*each) for each in row.cells]
            marks = {cell.rater_id: cell for cell in cells}
            papers[outcome.prompt.pk].append(Paper(outcome, row.is_in_use, marks, marks.pop(None, None)))
    note_seen(viewer, [paper.outcome for found in papers.values() for paper in found])
    return [Grid(prompts[pk], found, _rows(prompts[pk], found, raters)) for pk, found in papers.items()]


def _rows(prompt: Prompt, papers: list[Paper], raters: dict[int, str]) -> list[GridRow]:
    names = {pk: cell.name for paper in papers for pk, cell in paper.marks.items() if pk}
    awaited = raters if any(paper.is_in_use for paper in papers) else {}
    rows, full = [], prompt.full_points or 1
    for pk, name in sorted((awaited | names).items()):
        gaps = [paper.gap(pk) for paper in papers]
        cells = [
            (each.marks.get(pk), direction((gap or 0) / full, FAR)) for each, gap in zip(papers, gaps, strict=True)
        ]
        known = [gap for gap in gaps if gap is not None]
        lean = fmean(known) if known else None
        rows.append(GridRow(name, cells, lean, direction((lean or 0) / full)))
    return rows


@dataclass
class Drift:
    name: str
    gaps: list[float]
    """For each essay, in the order that they marked them."""

    @property
    def stretches(self) -> list[list[float]]:
        count = min(MOST_STRETCHES, len(self.gaps) // FEWEST_IN_STRETCH)
        return [part.tolist() for part in np.array_split(self.gaps, count)] if count else []

    @property
    def lean(self) -> float:
        return fmean(self.gaps)

    @property
    def lately(self) -> str:
        """The direction of the last third of their marks, if it is noticeable and over two standard errors from 0."""
        recent = self.gaps[-max(FEWEST_IN_STRETCH, len(self.gaps) // 3) :]
        if len(recent) < FEWEST_IN_STRETCH:
            return ""
        return direction(fmean(recent), max(NOTICEABLE, 2 * stdev(recent) / len(recent) ** 0.5))


def drifts(outcomes: Sequence[Outcome]) -> list[Drift]:
    """From the essays that several people marked independently."""
    revisions = MarkRevision.objects.filter(essay__prompt__in={outcome.prompt.pk for outcome in outcomes})
    order = {(essay, rater): pk for essay, rater, pk in revisions.values_list("essay", "rater").annotate(Min("pk"))}
    gaps, names = defaultdict(list), {}
    for outcome in outcomes:
        marks, full = [mark for mark in outcome.marks if not mark.saw_marks], outcome.prompt.full_points
        if len(marks) > 1 and full:
            shares = [earned(outcome.prompt, mark.scores) / full for mark in marks]
            for mark, share in zip(marks, shares, strict=True):
                others = (sum(shares) - share) / (len(marks) - 1)
                gaps[mark.rater_id].append((order.get((outcome.essay_id, mark.rater_id), 0), share - others))
                names[mark.rater_id] = mark.rater_name
    return [Drift(names[pk], [gap for _order, gap in sorted(gaps[pk])]) for pk in sorted(gaps)]
