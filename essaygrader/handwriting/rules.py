"""The printed lines of a level page. Everything here looks for horizontal ones: transpose the page for the others."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from essaygrader.handwriting.imaging import WHITE, Grey, spans
from essaygrader.handwriting.types import Withheld, WithheldError

Span = tuple[int, int]

SMALLEST_PITCH = 16
"""In pixels. Nothing legible fits between rules that are closer."""
MOST_ASTRAY = 0.12
"""The share of the printed lines that may lie off every rule that was found."""


def printed(white: Grey) -> NDArray[Any]:
    """Where a horizontal line may be. Blurring along it keeps a faint or dotted one whole."""
    return (cv2.blur(white, (9, 1)) < 232).astype(np.uint8)


def strokes_longer_than(white: Grey, length: int) -> NDArray[Any]:
    return cv2.morphologyEx(printed(white), cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8))


def find_rules(white: Grey, shortest: int = 101) -> list[Span]:
    """The rows that each rule covers. Raises if the rules are crooked, as lines would then be lost without a sign."""
    strokes = strokes_longer_than(white, shortest)
    lengths = cv2.dilate(strokes, np.ones((3, 1), np.uint8)).sum(axis=1, dtype=int)
    peaks = sorted(int(lengths[a:b].max()) for a, b in spans(lengths > shortest))
    if not peaks:
        return []
    # Not the longest, which may be a frame around the whole page.
    usual = peaks[len(peaks) * 3 // 4 - 1] if len(peaks) > 3 else peaks[-1]
    rules = [span for span in spans(lengths > 0.55 * usual) if span[1] - span[0] < SMALLEST_PITCH]
    astray = strokes_longer_than(white, max(shortest, usual // 6)).sum(axis=1, dtype=int)
    total = astray.sum()
    for top, bottom in rules:
        astray[max(top - 2, 0) : bottom + 2] = 0
    if rules and astray[rules[0][0] : rules[-1][1]].sum() > MOST_ASTRAY * total:
        raise WithheldError(Withheld.NO_LAYOUT)
    return rules


def without_rules(white: Grey, rules: list[Span]) -> Grey:
    """Writing stays where it is much darker than the rule, or is dark on both of its sides and so crosses it."""
    clean = white.copy()
    padded = np.pad(white, ((1, 1), (0, 0)), constant_values=WHITE)
    for top, bottom in rules:
        band = np.ascontiguousarray(white[top:bottom])
        rule = cv2.morphologyEx(band, cv2.MORPH_CLOSE, np.ones((1, 31), np.uint8))
        rule = cv2.erode(rule, np.ones((3, 1), np.uint8))  # Its edge is ragged in a black-and-white scan.
        is_writing = (rule > 200) & (band < 0.75 * rule)
        clean[top:bottom] = np.where(is_writing, band, np.maximum(padded[top], padded[bottom + 1]))
    return clean


def gaps_between(rules: list[Span]) -> list[Span]:
    return list(pairwise((top + bottom) // 2 for top, bottom in rules))


def pitch_of(gaps: list[Span]) -> float:
    """The size of the spaces for writing: the commonest, where narrow gutters for ruby count for less."""
    sizes = np.array([end - start for start, end in gaps])
    sizes = sizes[sizes >= SMALLEST_PITCH]
    if not len(sizes):
        raise WithheldError(Withheld.NO_LAYOUT)
    alike = max((sizes[abs(sizes - size) < 0.12 * size] for size in sizes), key=lambda each: len(each) ** 2 * each[0])
    return float(np.median(alike))


def is_about(gap: Span, pitch: float) -> bool:
    return abs(gap[1] - gap[0] - pitch) < 0.2 * pitch


def extent_of(white: Grey, rule: Span) -> Span:
    """Where the rule starts and ends."""
    columns = np.flatnonzero(strokes_longer_than(white[rule[0] : rule[1]], 41).any(axis=0))
    return (int(columns[0]), int(columns[-1]) + 1) if len(columns) else (0, white.shape[1])
