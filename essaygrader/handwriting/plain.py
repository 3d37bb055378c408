"""Plain paper, on which a model finds the lines."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from essaygrader.handwriting.imaging import INK, WHITE, Grey, around, deepened, scaled, spans
from essaygrader.handwriting.networks import DETECTOR, run
from essaygrader.handwriting.rules import strokes_longer_than
from essaygrader.handwriting.strips import Strip, stop_shaped_like
from essaygrader.handwriting.types import Box, Withheld, WithheldError

LONGEST_SIDE = 960
STRIDE = 32
GROWTH = 1.6
"""The model marks only the core of a line. It is grown by this times its area over its perimeter (Liao et al. 2020)."""

Corners = NDArray[Any]


def plain_strips(white: Grey, is_vertical: bool) -> list[Strip]:
    page = deepened(_without_long_lines(white))
    found = _detect(page)
    lengthwise, crosswise = (1, 0) if is_vertical else (0, 1)
    extents = np.array([np.ptp(corners, axis=0) for corners in found]).reshape(-1, 2)
    if extents[:, crosswise].sum() > 1.5 * extents[:, lengthwise].sum():
        raise WithheldError(Withheld.DIRECTION)

    lines: list[list[Corners]] = []
    for corners in sorted(found, key=lambda each: each[:, crosswise].mean(), reverse=is_vertical):
        offset = abs(corners[:, crosswise].mean() - lines[-1][0][:, crosswise].mean()) if lines else np.inf
        if offset > np.ptp(corners[:, crosswise]) / 3:
            lines.append([])
        lines[-1].append(corners)

    strips = []
    furthest = max((corners[:, lengthwise].max() for corners in found), default=0)
    has_ended = False
    for line in lines:
        line.sort(key=lambda each: each[:, lengthwise].mean())
        pieces = [_straightened(page, corners, is_vertical) for corners in line]
        height = max(map(len, pieces))
        image = np.hstack([cv2.resize(each, (each.shape[1] * height // len(each), height)) for each in pieces])
        box = around(
            [Box(*each.min(axis=0).astype(int).tolist(), *each.max(axis=0).astype(int).tolist()) for each in line]
        )
        strips.append(Strip(image, box, has_ended, stops=_stops_in_column(image) if is_vertical else ()))
        has_ended = bool(furthest - line[-1][:, lengthwise].max() > 2 * height)
    return strips


def _stops_in_column(strip: Grey) -> tuple[tuple[float, str], ...]:
    """Small blots that stand by themselves, on what was the right of the column."""
    is_ink, size = strip < INK, len(strip)
    stops = []
    for start, end in spans(is_ink.max(axis=0)):
        rows = np.flatnonzero(is_ink[:, start:end].any(axis=1))
        if 0.06 * size < max(end - start, int(np.ptp(rows))) < 0.3 * size and rows[0] > 0 and rows[-1] < 0.5 * size:
            stops.append(((start + end) / 2, stop_shaped_like(strip[:, start:end])))
    return tuple(stops)


def _without_long_lines(white: Grey) -> Grey:
    """Vertical rules, and any frame."""
    length = max(max(white.shape) // 4, 200)
    thin = np.ones((9, 9), np.uint8)
    lines = strokes_longer_than(white, length) | strokes_longer_than(white.T, length).T
    lines = cv2.morphologyEx(lines, cv2.MORPH_TOPHAT, thin)
    return np.where(cv2.dilate(lines, np.ones((3, 3), np.uint8)), WHITE, white).astype(np.uint8)


def _detect(page: Grey) -> list[Corners]:
    factor = min(LONGEST_SIDE / max(page.shape), 1.5)
    small = scaled(page, factor)
    # A margin lets it see the characters at the very edge.
    padding = [(STRIDE, STRIDE + -side % STRIDE) for side in small.shape]
    likelihood = run(DETECTOR, np.pad(small, padding, constant_values=WHITE))[0]
    cores = cv2.dilate((likelihood > 0.3).astype(np.uint8), np.ones((2, 2), np.uint8))
    found = []
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, (width, height), angle = cv2.minAreaRect(outline)
        if min(width, height) >= 3:
            growth = GROWTH * width * height / (width + height)
            found.append((cv2.boxPoints((middle, (width + growth, height + growth), angle)) - STRIDE) / factor)
    return found


def _straightened(page: Grey, corners: Corners, is_vertical: bool) -> Grey:
    """A column is laid on its side, as the recogniser learnt them."""
    left, right = np.split(corners[np.argsort(corners[:, 0])], 2)
    top_left, bottom_left = left[np.argsort(left[:, 1])]
    top_right = right[right[:, 1].argmin()]
    width, height = (max(1, round(float(np.hypot(*(each - top_left))))) for each in (top_right, bottom_left))
    source = np.array([top_left, top_right, bottom_left], np.float32)
    matrix = cv2.getAffineTransform(source, np.array([[0, 0], [width, 0], [0, height]], np.float32))
    piece = cv2.warpAffine(page, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=(WHITE,))
    return np.ascontiguousarray(np.rot90(piece)) if is_vertical else piece
