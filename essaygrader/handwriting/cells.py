"""What is written in the cells of a grid, and how it would look in running horizontal text."""

from typing import NamedTuple

import cv2
import numpy as np

from essaygrader.handwriting.imaging import INK, WHITE, Grey, around, cut, scaled
from essaygrader.handwriting.strips import Strip, stop_shaped_like
from essaygrader.handwriting.types import Box

CELL = 64
"""Cells are brought to this size, and the measures below are shares of it."""
PUNCTUATION = 0.36
OVERFLOW = 12
"""How far a character may reach into the next cell, in pixels of that size."""


class Glyph(NamedTuple):
    ink: Grey
    box: Box
    """Its place in its cell."""

    @property
    def is_punctuation(self) -> bool:
        return max(self.ink.shape) < PUNCTUATION * CELL

    @property
    def middle(self) -> tuple[float, float]:
        return (self.box.left + self.box.right) / 2 / CELL, (self.box.top + self.box.bottom) / 2 / CELL

    def is_stop(self, is_vertical: bool) -> bool:
        """Small, and in the corner where 、 and 。 go in that direction of writing."""
        across, down = self.middle
        return self.is_punctuation and (across > 0.5 > down if is_vertical else across < 0.5 < down)

    def as_horizontal(self) -> tuple[Grey, int]:
        """A glyph of vertical writing as it would be written across, and how far down its cell it would start."""
        height, width = (side / CELL for side in self.ink.shape)
        across, down = self.middle
        thickness = min(cv2.minAreaRect(np.argwhere(self.ink < INK).astype(np.float32))[1]) / CELL
        if height > 0.45 and thickness < 0.2 * height + 0.02 and width < 0.5 * height:  # ー
            return np.rot90(self.ink), (CELL - self.box.width) // 2
        is_small_kana = max(width, height) < 0.6 and self.box.bottom < 0.68 * CELL and across > 0.52
        if is_small_kana or self.is_stop(is_vertical=True):
            return self.ink, round(0.87 * CELL) - self.box.height
        if width > 0.4 and height < min(0.7 * width, 0.4) and abs(down - 0.5) > 0.19:  # A bracket.
            return np.rot90(self.ink), CELL - self.box.right
        return self.ink, self.box.top


class _Blot(NamedTuple):
    label: int
    box: Box
    area: int


def glyphs_in(page: Grey, cell: Box, is_vertical: bool, ends_line: bool) -> list[Glyph]:
    """None or one, but the last cell of a line may hold a 、 or 。 besides, as that must not start the next."""
    matrix = np.array([[CELL / cell.width, 0, 0], [0, CELL / cell.height, 0]])
    matrix[:, 2] = OVERFLOW - matrix.diagonal() * (cell.left, cell.top)
    size = CELL + 2 * OVERFLOW
    window = cv2.warpAffine(page, matrix, (size, size), flags=cv2.INTER_LINEAR, borderValue=(WHITE,))
    is_inside = np.pad(np.ones((CELL, CELL), bool), OVERFLOW)
    if np.count_nonzero(window[is_inside] < 170) < 8:
        return []

    count, labels = cv2.connectedComponents((window < INK).astype(np.uint8))
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    blots = []
    for label in range(1, count):
        whole = labels == label
        part = whole & is_inside
        if label in rim:  # A neighbour's, or the two have run together.
            is_own = part[OVERFLOW + 8 : -OVERFLOW - 8, OVERFLOW + 8 : -OVERFLOW - 8].sum() > 10
            labels[whole & ~part] = 0
        else:
            is_own, part = part.sum() >= max(6, whole.sum() / 2), whole
        if is_own:
            x, y, width, height = cv2.boundingRect(part.astype(np.uint8))
            blots.append(_Blot(label, Box(x, y, x + width, y + height), int(part.sum())))
    if not any(_is_clear_of_the_rules(blot) for blot in blots):
        return []

    def glyph(parts: list[_Blot], corner: tuple[int, int] | None = None) -> Glyph:
        mask = cv2.dilate(np.isin(labels, [part.label for part in parts]).astype(np.uint8), np.ones((3, 3), np.uint8))
        box = around([part.box for part in parts])
        ink = cut(np.where(mask, window, WHITE).astype(np.uint8), box)
        ink = scaled(ink, CELL / max(ink.shape)) if max(ink.shape) > CELL else ink
        left, top = corner or (box.left - OVERFLOW, box.top - OVERFLOW)
        return Glyph(ink, Box(left, top, left + ink.shape[1], top + len(ink)))

    hanging = [blot for blot in blots if ends_line and _is_hanging_stop(blot)][-1:]
    rest = [blot for blot in blots if blot not in hanging]
    if hanging and rest and not glyph(rest).is_punctuation:
        return [glyph(rest), glyph(hanging, corner=(40, 4) if is_vertical else (4, 40))]
    return [glyph(blots)]


def _is_clear_of_the_rules(blot: _Blot) -> bool:
    near, far = OVERFLOW + 8, OVERFLOW + CELL - 8
    return blot.box.right > near and blot.box.bottom > near and blot.box.left < far and blot.box.top < far


def _is_hanging_stop(blot: _Blot) -> bool:
    """Further into the lower right corner than the last dot of a character goes."""
    is_small = blot.area > 14 and max(blot.box.width, blot.box.height) < 0.3 * CELL
    return is_small and min(blot.box.left, blot.box.top) - OVERFLOW > 0.64 * CELL


def set_in_a_row(glyphs: list[Glyph], is_vertical: bool, box: Box, opens_paragraph: bool) -> Strip:
    """Close together, as the recogniser expects of running text."""
    pieces = []
    for glyph in glyphs:
        ink, top = glyph.as_horizontal() if is_vertical else (glyph.ink, glyph.box.top)
        top = min(max(top, 0), CELL - len(ink))
        before = CELL // 10
        after = before + (CELL // 3 if glyph.is_punctuation else 0)
        pieces.append(np.pad(ink, ((top, CELL - top - len(ink)), (before, after)), constant_values=WHITE))
    ends = tuple(np.cumsum([piece.shape[1] for piece in pieces]).tolist())
    stops = tuple(
        (end - piece.shape[1] / 2, stop_shaped_like(glyph.ink))
        for glyph, piece, end in zip(glyphs, pieces, ends, strict=True)
        if glyph.is_stop(is_vertical)
    )
    return Strip(np.hstack(pieces), box, opens_paragraph, ends, stops)
