"""The report's pictures, as numbers ready to draw. Positions and sizes are percentages of the drawing."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.rubric import Axis
from essaygrader.results.agreement.samples import MarkedEssay, Sample

MOST_BANDS = 11
SHADES = 4
LENGTH_GROUPS = 5
FEWEST_PAIRS = 10
"""With fewer, no rater is called strict or lenient."""
TRIFLE = 0.05
"""Nor is one whose difference is within this share of the scale, however certain it is."""


class Bar(NamedTuple):
    start: float
    size: float

    @classmethod
    def between(cls, a: float, b: float, low: float, high: float) -> "Bar":
        """From a to b, in a drawing that runs from low to high."""
        start, end = (100 * (min(max(value, low), high) - low) / (high - low) for value in sorted((a, b)))
        return cls(round(start, 2), round(end - start, 2))


class Bands:
    """The scores of an axis one by one, or in equal bands where the scale is too long to draw."""

    def __init__(self, axis: Axis) -> None:
        self.low, self.size = axis.low, math.ceil(len(axis.scale) / MOST_BANDS)
        self.starts = axis.scale[:: self.size]
        ends = (min(start + self.size - 1, axis.high) for start in self.starts)
        self.labels = list(map(_span, self.starts, ends))

    def start_of(self, scores: np.ndarray) -> np.ndarray:
        return scores - (scores - self.low) % self.size

    def count(self, scores: np.ndarray) -> list[int]:
        starts = self.start_of(scores)
        return [int(np.count_nonzero(starts == start)) for start in self.starts]


class CountBar(NamedTuple):
    essays: int
    across: Bar
    down: Bar


class ScorerCounts(NamedTuple):
    name: str
    label: str
    n: int
    columns: list[CountBar]


class Distribution(NamedTuple):
    bands: list[tuple[str, float]]
    """Each label, and where its middle is."""
    series: list[ScorerCounts]


def distribution(sample: Sample) -> Distribution:
    """Heights are shares, as the scorers may have marked different numbers of essays."""
    bands = Bands(sample.axis)
    scorers = [
        ("first", _("First rater"), sample.first),
        ("second", _("Second rater"), sample.second),
        ("final", _("Final score"), sample.final),
        ("machine", _("Machine"), sample.machine),
    ]
    counted = [(name, label, counts) for name, label, scores in scorers if sum(counts := bands.count(scores))]
    tallest = max((max(counts) / sum(counts) for *_names, counts in counted), default=1)
    slots = len(counted) + 1  # One is the gap between two bands.
    series = []
    for place, (name, label, counts) in enumerate(counted):
        columns = []
        for band, essays in enumerate(counts):
            left = band * slots + place + 0.5
            across = Bar.between(left, left + 0.9, 0, slots * len(counts))
            columns.append(CountBar(essays, across, Bar.between(1 - essays / sum(counts) / tallest, 1, 0, 1)))
        series.append(ScorerCounts(name, label, sum(counts), columns))
    middles = [round(100 * (band + 0.5) / len(bands.labels), 2) for band in range(len(bands.labels))]
    return Distribution(list(zip(bands.labels, middles, strict=True)), series)


class Cell(NamedTuple):
    human: int
    machine: int
    machine_label: str
    essays: int
    shade: int


class HeatMap(NamedTuple):
    labels: list[str]
    rows: list[tuple[str, list[Cell]]]
    """By final score, from the highest."""
    is_banded: bool


def heat_map(sample: Sample) -> HeatMap | None:
    bands = Bands(sample.axis)
    final = bands.start_of(sample.final)
    counts = [bands.count(sample.machine[final == start]) for start in bands.starts]
    if not (most := max(map(max, counts))):
        return None
    rows = []
    for human, label, row in zip(bands.starts, bands.labels, counts, strict=True):
        columns = zip(bands.starts, bands.labels, row, strict=True)
        rows.append((label, [Cell(human, *column, math.ceil(SHADES * column[-1] / most)) for column in columns]))
    return HeatMap(bands.labels, rows[::-1], bands.size > 1)


def in_cell(sample: Sample, human: int, machine: int) -> list[MarkedEssay]:
    bands = Bands(sample.axis)
    return sample.where((bands.start_of(sample.final) == human) & (bands.start_of(sample.machine) == machine))


class Leaning(NamedTuple):
    """How far a group of scores lies above or below others, on average."""

    label: str
    n: int
    mean: float
    bar: Bar
    remark: str


def rater_severity(sample: Sample) -> list[Leaning]:
    """Each rater's scores less their partners' for the same essays, strictest first, in one query."""
    differences = defaultdict(list)
    for essay in sample.where(~np.isnan(sample.first + sample.second)):
        scores = {mark.rater_id: mark.scores[sample.axis.key] for mark in essay.outcome.marks}
        for rater_id, score in scores.items():
            differences[rater_id].append(score - (sum(scores.values()) - score) / (len(scores) - 1))
    raters = User.objects.in_bulk(differences)
    groups = [(str(raters[pk]), found, _severity(found, sample.axis)) for pk, found in differences.items()]
    return sorted(_leanings(groups, sample.axis), key=lambda leaning: leaning.mean)


def _severity(differences: Sequence[float], axis: Axis) -> str:
    if len(differences) < FEWEST_PAIRS:
        return _("Too few essays to tell")
    mean, margin = fmean(differences), 2 * np.std(differences, ddof=1) / math.sqrt(len(differences))
    if abs(mean) <= max(margin, TRIFLE * (axis.high - axis.low)):
        return _("No clear difference")
    return _("More lenient") if mean > 0 else _("Stricter")


def error_by_length(sample: Sample) -> list[Leaning]:
    """The machine's score less people's, both unrounded, in fifths by length. The remark is its mean size."""
    key = sample.axis.key
    both = sample.where(~np.isnan(sample.final + sample.machine))
    if not both:
        return []
    lengths = np.array([essay.outcome.characters for essay in both])
    errors = np.array([each.machine.values[key] - each.outcome.means[key] for each in both if each.machine])
    # Cutting at lengths, not at ranks, keeps essays of one length together.
    places = np.searchsorted(np.quantile(lengths, np.linspace(0, 1, LENGTH_GROUPS + 1)[1:-1]), lengths)
    groups = []
    for place in np.unique(places):
        inside = places == place
        label = _span(lengths[inside].min(), lengths[inside].max())
        groups.append((label, errors[inside].tolist(), f"{np.abs(errors[inside]).mean():.2f}"))
    return _leanings(groups, sample.axis)


def _leanings(groups: Sequence[tuple[str, list[float], str]], axis: Axis) -> list[Leaning]:
    means = [fmean(differences) for _label, differences, _remark in groups]
    # The drawing never zooms in further than a quarter of the scale, so that a small difference looks small.
    reach = max([(axis.high - axis.low) / 4, *map(abs, means)])
    return [
        Leaning(label, len(differences), mean, Bar.between(0, mean, -reach, reach), remark)
        for (label, differences, remark), mean in zip(groups, means, strict=True)
    ]


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"
