"""A draft of what a page says. No draft is better than a wrong one."""

from bisect import bisect
from itertools import islice

import cv2
import numpy as np

from essaygrader.handwriting.grid import grid_strips
from essaygrader.handwriting.imaging import INK, Grey, levelled, rotation, skew_of, whitened
from essaygrader.handwriting.lookalikes import told_apart
from essaygrader.handwriting.plain import plain_strips
from essaygrader.handwriting.recogniser import SURE, Character, recognise
from essaygrader.handwriting.ruled import ruled_strips
from essaygrader.handwriting.strips import Strip
from essaygrader.handwriting.types import Box, Draft, Layout, Line, Withheld, WithheldError

MOST_DOUBTFUL = 0.35
SMALLEST_SIDE = 24


def transcribe(page: Grey, layout: Layout) -> Draft:
    """The page, or the part of one, must be the right way up."""
    if min(page.shape) < SMALLEST_SIDE:
        return Draft(withheld=Withheld.NO_LAYOUT)
    white = whitened(page)
    if np.median(white) < INK:  # It is no picture of paper.
        return Draft(withheld=Withheld.NO_LAYOUT)
    skew = 0 if layout in (Layout.VERTICAL, Layout.HORIZONTAL) else skew_of(white)
    try:
        strips = _strips(levelled(white, skew), layout)
    except WithheldError as error:
        return Draft(withheld=error.reason)
    read = [_read(strip)._replace(box=_before_levelling(strip.box, page, skew)) for strip in strips]
    lines = tuple(line for line in read if line.text)
    if not lines:
        return Draft(withheld=Withheld.DOUBTFUL if strips else Withheld.EMPTY)
    doubtful = sum(len(line.doubtful) for line in lines) + len(read) - len(lines)
    if doubtful > MOST_DOUBTFUL * sum(len(line.text) for line in lines):
        return Draft(withheld=Withheld.DOUBTFUL)
    characters = iter(told_apart("".join(line.text for line in lines)))  # A word may run on to the next line.
    return Draft(tuple(line._replace(text="".join(islice(characters, len(line.text)))) for line in lines))


def _strips(white: Grey, layout: Layout) -> list[Strip]:
    if layout.is_grid:
        return grid_strips(white, layout.is_vertical)
    return ruled_strips(white) if layout is Layout.RULED else plain_strips(white, layout.is_vertical)


def _read(strip: Strip) -> Line:
    characters = _spaced_as_written(recognise(strip.image), is_grid=bool(strip.cell_ends))
    characters = _with_stops(characters, strip)
    doubtful = {n for n, each in enumerate(characters) if each.confidence < SURE and each.text != " "}
    if strip.cell_ends and characters:
        # A character that was dropped has no confidence to be low, but its cell tells. Its neighbour takes the doubt.
        cells = [bisect(strip.cell_ends, each.place) for each in characters]
        if len(cells) < len(strip.cell_ends):
            dropped = set(range(len(strip.cell_ends))).difference(cells)
            doubtful |= {max(bisect(cells, cell) - 1, 0) for cell in dropped}
    return Line("".join(each.text for each in characters), sorted(doubtful), strip.box, strip.opens_paragraph)


def _with_stops(characters: list[Character], strip: Strip) -> list[Character]:
    def is_read(place: float) -> bool:
        if strip.cell_ends:
            return any(bisect(strip.cell_ends, each.place) == bisect(strip.cell_ends, place) for each in characters)
        return any(abs(each.place - place) < 0.25 * len(strip.image) for each in characters)

    def has_a_stop_near(place: float) -> bool:
        return any(each.text in "、。，．,.・" and abs(each.place - place) < len(strip.image) for each in characters)

    missed = [
        Character(stop, 0, place) for place, stop in strip.stops if not (is_read(place) or has_a_stop_near(place))
    ]
    return sorted(characters + missed, key=lambda each: each.place) if characters else []


def _spaced_as_written(characters: list[Character], is_grid: bool) -> list[Character]:
    """Spaces count only between Latin words."""

    def is_kept(n: int) -> bool:
        neighbours = [each.text for each in characters[max(n - 1, 0) : n + 2]]
        is_between_words = len(neighbours) == 3 and "".join(neighbours).isascii() and neighbours[0] != " "
        return not characters[n].text.isspace() or (is_between_words and not is_grid)

    return [each for n, each in enumerate(characters) if is_kept(n)]


def _before_levelling(box: Box, page: Grey, skew: float) -> Box:
    corners = np.array([[(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]], np.float32)
    moved = cv2.transform(corners, rotation(page, -skew))[0].clip(0, page.shape[::-1]).astype(int)
    return Box(*moved.min(axis=0).tolist(), *moved.max(axis=0).tolist())
