"""Finding a sample's printed form on other pages: whether it is there, which way up, and how far it has slipped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from essaygrader.handwriting.imaging import Grey, scaled

SIDE = 600
"""Pages are compared at this length, in pixels."""
MOST_SLIP = 24
RULE, WIDEST_LINE = (1, 81), 41
WITNESSES = 5
CHANCE = 0.5
"""Pages that have nothing in common can share this much of their marks."""
FEWEST_PIXELS = 300
"""Less print than this is plain paper."""


class Fit(NamedTuple):
    found: float
    """The share of the form that is on the page."""
    right: float = 0
    down: float = 0
    """The slip, as shares of the width and the height."""


def marks_on(page: Grey) -> Grey:
    """A small map of all that is printed or written, however faint."""
    small = scaled(page, SIDE / max(page.shape))
    marks = (cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)) > 12).astype(np.uint8)
    edge = SIDE // 50  # Scanners leave shadows there.
    return np.pad(marks[edge:-edge, edge:-edge], edge) if min(marks.shape) > 2 * edge else np.zeros_like(marks)


def looks_blank(page: Grey) -> bool:
    """With not even a printed form on it, as the back of a sheet."""
    return bool(marks_on(page).sum() < FEWEST_PIXELS / 3)


def form_of(sample: Grey, others: Iterable[Grey], written_in: Iterable[Sequence[float]]) -> Grey:
    """The sample's marks without its handwriting. `written_in` has the edges of the areas for writing, as shares.

    In those, and between any rules, print is the long straight lines that all the pages most like the sample have.
    Elsewhere one page is enough, so that a heading is not lost to the pages that have the same grid without it.
    """
    height, width = sample.shape

    def best_way_up(marks: Grey) -> tuple[Fit, Grey]:
        ways = (np.rot90(marks, turn) for turn in range(4))
        return max(((fit(sample, way), way) for way in ways), key=lambda pair: pair[0].found)

    fits = sorted(map(best_way_up, others), key=lambda pair: -pair[0].found)
    alike = []
    for found, marks in fits:
        if found.found > max(CHANCE, 0.8 * fits[0][0].found):
            back = np.array([[1, 0, -found.right * width], [0, 1, -found.down * height]], float)
            alike.append(cv2.warpAffine(_widened(marks, sample), back, (width, height), flags=cv2.INTER_NEAREST))
    shared = np.max(alike, axis=0) if alike else np.ones_like(sample)
    on_all = np.min(alike[:WITNESSES], axis=0) if alike else np.zeros_like(sample)
    across, down = (cv2.morphologyEx(sample, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in (RULE, RULE[::-1]))
    is_for_writing = cv2.morphologyEx(across | down, cv2.MORPH_CLOSE, np.ones((WIDEST_LINE, WIDEST_LINE), np.uint8))
    for left, top, right, bottom in written_in:
        is_for_writing[round(top * height) : round(bottom * height), round(left * width) : round(right * width)] = 1
    return sample & np.where(is_for_writing, on_all & (across | down), shared)


def fit(form: Grey, marks: Grey) -> Fit:
    height, width = form.shape
    if abs(marks.shape[1] / len(marks) * height / width - 1) > 0.1:
        return Fit(0)
    if form.sum() < FEWEST_PIXELS:
        return Fit(1)
    page = np.pad(_widened(marks, form), MOST_SLIP).astype(np.float32)
    overlaps = cv2.matchTemplate(page, form.astype(np.float32), cv2.TM_CCORR) / form.sum()
    x, y = cv2.minMaxLoc(cv2.GaussianBlur(overlaps, (3, 3), 0))[3]
    return Fit(round(float(overlaps[y, x]), 3), (x - MOST_SLIP) / width, (y - MOST_SLIP) / height)


def _widened(marks: Grey, like: Grey) -> Grey:
    """A feeder stretches each sheet a little."""
    return cv2.dilate(cv2.resize(marks, like.shape[::-1], interpolation=cv2.INTER_NEAREST), np.ones((3, 3), np.uint8))
