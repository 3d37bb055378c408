"""原稿用紙: a grid of any size, with or without gutters for ruby, in one block or in two around a fold.

A vertical page is turned a quarter to the left, so that its lines too run from left to right and from the top down.
"""

from itertools import chain, pairwise

import numpy as np

from essaygrader.handwriting.cells import Glyph, glyphs_in, set_in_a_row
from essaygrader.handwriting.imaging import Grey, around, deepened, spans
from essaygrader.handwriting.rules import (
    Span,
    find_rules,
    gaps_between,
    is_about,
    pitch_of,
    printed,
    without_rules,
)
from essaygrader.handwriting.strips import Strip
from essaygrader.handwriting.types import Box, Withheld, WithheldError

FEWEST_CELLS = 4
Row = list[list[Glyph]]
"""What each cell of a line holds."""


def grid_strips(white: Grey, is_vertical: bool) -> list[Strip]:
    page = np.ascontiguousarray(np.rot90(white)) if is_vertical else white
    along = find_rules(page)
    lines, across = _lines_and_cross_rules(page, gaps_between(along))
    blocks = _blocks(page, lines, across)
    clean = deepened(without_rules(without_rules(page, along).T, across).T)
    clean = np.ascontiguousarray(np.rot90(clean, -is_vertical))

    def on_the_page(line: Span, column: Span) -> Box:
        if is_vertical:
            return Box(len(page) - line[1], column[0], len(page) - line[0], column[1])
        return Box(column[0], line[0], column[1], line[1])

    cells = [[on_the_page(line, column) for column in block] for block in blocks for line in lines]
    rows = [[glyphs_in(clean, cell, is_vertical, cell == line[-1]) for cell in line] for line in cells]
    if _runs_the_other_way(rows, is_vertical):
        raise WithheldError(Withheld.DIRECTION)
    strips, has_ended = [], False
    for line, row in zip(cells, rows, strict=True):
        if any(row):
            strips.append(set_in_a_row(list(chain(*row)), is_vertical, around(line), has_ended or not row[0]))
        has_ended = not any(row[-2:])  # One cell may be left so that a bracket does not open at the end of a line.
    return strips


def _lines_and_cross_rules(page: Grey, gaps: list[Span]) -> tuple[list[Span], list[Span]]:
    """The gaps that are divided into cells, which a fold or a heading is not, and the rules that divide them."""
    pitch = pitch_of(gaps)
    upright = printed(page.T).T

    def crossings(gap: Span) -> Grey:
        is_crossed = upright[gap[0] + 3 : gap[1] - 3].mean(axis=0) > 0.85
        return np.convolve(is_crossed, np.ones(3), "same") > 0

    votes = np.mean([crossings(gap) for gap in gaps if is_about(gap, pitch)], axis=0)
    across = spans(votes > 0.5)
    if len(across) <= FEWEST_CELLS:
        raise WithheldError(Withheld.NO_LAYOUT)

    def share_crossed(gap: Span) -> float:
        is_crossed = crossings(gap)
        return float(np.mean([is_crossed[a:b].any() for a, b in across]))

    wide = [(gap, share_crossed(gap)) for gap in gaps if gap[1] - gap[0] > 0.8 * pitch]
    lines = [gap for gap, share in wide if share > 0.6]
    is_partly_ruled = any(0.4 < share <= 0.6 for _gap, share in wide)
    if not lines or is_partly_ruled or not all(is_about(line, pitch) for line in lines):
        raise WithheldError(Withheld.NO_LAYOUT)
    # The rules may go on where the lines that were found stop.
    size = round(pitch)
    beyond = [(lines[0][0] - size, lines[0][0]), (lines[-1][1], lines[-1][1] + size)]
    if any(start >= 0 and end <= len(page) and share_crossed((start, end)) > 0.5 for start, end in beyond):
        raise WithheldError(Withheld.NO_LAYOUT)
    return lines, across


def _blocks(page: Grey, lines: list[Span], across: list[Span]) -> list[list[Span]]:
    """The columns of each block. A horizontal sheet with a fold has two side by side."""
    pitch, level = pitch_of(gaps_between(across)), printed(page)
    edges = [edge for line in lines for edge in line]

    def is_ruled(start: int, end: int) -> bool:
        marks = [level[max(edge - 3, 0) : edge + 4, start + 4 : end - 4].any(axis=0).mean() for edge in edges]
        return bool(np.median(marks) > 0.8)

    columns = []
    for gap in gaps_between(across):
        if gap[1] - gap[0] > 0.8 * pitch and is_ruled(*gap):
            if not is_about(gap, pitch):
                raise WithheldError(Withheld.NO_LAYOUT)
            columns.append(gap)
    if len(columns) < FEWEST_CELLS or not 0.7 < pitch / pitch_of(lines) < 1.4:
        raise WithheldError(Withheld.NO_LAYOUT)
    size = round(pitch)
    beyond = [(columns[0][0] - size, columns[0][0]), (columns[-1][1], columns[-1][1] + size)]
    if any(start >= 0 and end <= page.shape[1] and is_ruled(start, end) for start, end in beyond):
        raise WithheldError(Withheld.NO_LAYOUT)
    blocks = [[columns[0]]]
    for before, column in pairwise(columns):
        if column[0] - before[1] > 0.5 * pitch:
            blocks.append([])
        blocks[-1].append(column)
    return blocks


def _runs_the_other_way(rows: list[Row], is_vertical: bool) -> bool:
    """Read across the writing, the characters are as clear as ever, and so only their places can tell."""
    glyphs = [glyph for row in rows for cell in row for glyph in cell]
    in_favour, against = (sum(glyph.is_stop(way) for glyph in glyphs) for way in (is_vertical, not is_vertical))
    if abs(in_favour - against) >= 3:
        return against > in_favour
    if len({len(row) for row in rows}) > 1:
        return False
    # Writing fills one line after another, so few empty cells lie within it.
    filled = np.array([[bool(cell) for cell in row] for row in rows])
    breaks, breaks_otherwise = (len(spans(each.ravel())) for each in (filled, filled.T))
    return breaks > 2 * breaks_otherwise + 2 and breaks >= filled.any(axis=1).sum()
