"""Agreement figures for pages and for the export. The formulas are in `scoring.agreement`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from essaygrader.autoscore.scores import MachineScore
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.samples import Sample, by_prompt, load_marked
from scoring import agreement


@dataclass(frozen=True)
class Figure:
    """The QWK of two scorers."""

    label: str
    n: int
    qwk: float | None
    reason: str
    """Why `qwk` is None."""
    note: str
    """What must be said wherever the figure is shown."""


class Headline(NamedTuple):
    raters: Figure
    machine: Figure
    """Against the final score."""


class Pairing(NamedTuple):
    """Every statistic of two scorers."""

    figure: Figure
    statistics: agreement.Agreement
    prmse: float | None = None


def headline(outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore], axis: Axis) -> Headline:
    """The two figures above a prompt's table of essays, in one query."""
    sample = Sample(axis, load_marked(outcomes, machine))
    return Headline(between_raters(sample), against_final(sample))


def between_raters(sample: Sample) -> Figure:
    note = _("Only essays drawn at random, or marked twice regardless") if sample.is_audited else ""
    missing = _("No essay that counts has been marked twice yet.")
    return _figure(_("First and second rater"), sample, sample.first, sample.second, missing, note)


def against_first(sample: Sample) -> Figure:
    return _machine_figure(_("Machine and first rater"), sample, sample.first)


def against_final(sample: Sample) -> Figure:
    figure = _machine_figure(_("Machine and final score"), sample, sample.final)
    if not figure.note and any(each.outcome.second_needed and not each.final for each in sample.marked):
        # Where the machine reads second, the essays that it agrees on are the first to be final.
        return replace(figure, note=_("May be too high until the second readings are done"))
    return figure


def full_statistics(sample: Sample) -> list[Pairing]:
    """PRMSE uses both raters' marks. It stands in the first rater's row, as in `essaygrader agreement`."""
    prmse = agreement.prmse(sample.first, sample.second, sample.machine)
    return [
        Pairing(against_first(sample), agreement.compare(sample.first, sample.machine), prmse),
        Pairing(between_raters(sample), agreement.compare(sample.first, sample.second, pooled=True)),
        Pairing(against_final(sample), agreement.compare(sample.final, sample.machine)),
    ]


def further_pairs(sample: Sample) -> list[Pairing]:
    """With three or four raters to an essay: every pair of them but the first and second."""
    raters, pairs = enumerate([sample.first, sample.second, *sample.further], 1), []
    for (one, a), (other, b) in list(combinations(raters, 2))[1:]:
        label = _("Raters %(one)d and %(other)d") % {"one": one, "other": other}
        figure = _figure(label, sample, a, b, _("No essay has both of these scores yet."), "")
        pairs.append(Pairing(figure, agreement.compare(a, b, pooled=True)))
    return pairs


def export_header() -> list[str]:
    return [
        *(_("Exam"), _("Prompt"), _("Axis"), _("Method"), _("Scores compared"), "n", "QWK"),
        *(_("QWK, 95 percent interval from"), _("QWK, 95 percent interval to")),
        *(_("Exact agreement"), _("Adjacent agreement"), _("Pearson's r"), "SMD", "PRMSE", _("Note")),
    ]


def export_rows(
    prompts: Sequence[Prompt], outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore]
) -> list[list[str | float | None]]:
    """Three rows for each prompt and axis, and one for each further pair of raters. What is undefined is None."""
    marked = by_prompt(load_marked(outcomes, machine))
    rows: list[list[str | float | None]] = []
    for prompt in prompts:
        for axis in prompt.reported_axes:
            sample = Sample(axis, marked[prompt.pk])
            for figure, found, prmse in full_statistics(sample) + further_pairs(sample):
                low, high = found.interval or (None, None)
                numbers = (found.qwk, low, high, found.exact, found.adjacent, found.pearson, found.smd, prmse)
                rows.append(
                    [
                        *(prompt.exam.title, str(prompt), axis.name, prompt.method, figure.label, found.n),
                        *(None if number is None else round(number, 4) for number in numbers),
                        figure.reason or figure.note,
                    ]
                )
    return rows


def _machine_figure(label: str, sample: Sample, human: np.ndarray) -> Figure:
    if not sample.axis.follows:
        return Figure(label, 0, None, _("Only people mark this axis."), "")
    if sample.marked and not any(each.outcome.prompt.has_scoring_basis for each in sample.marked):
        missing = _("Only people mark this prompt.")
    elif np.isnan(sample.machine).all():
        missing = _("No marked essay has a current machine score on this axis.")
    else:
        missing = _("No essay has both of these scores yet.")
    note = _("From provisional machine scores") if sample.is_provisional else ""
    return _figure(label, sample, human, sample.machine, missing, note)


def _figure(label: str, sample: Sample, a: np.ndarray, b: np.ndarray, missing: str, note: str) -> Figure:
    n, qwk = int(np.count_nonzero(~np.isnan(a + b))), agreement.qwk(a, b)
    if qwk is not None:
        reason = ""
    elif not sample.marked:
        reason = _("No marked essay counts yet.")
    elif n == 0:
        reason = missing
    elif n == 1:
        reason = _("One essay is not enough.")
    else:
        reason = _("Every score is the same, so agreement cannot be measured.")
    return Figure(label, n, qwk, reason, note)
