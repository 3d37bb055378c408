"""Our own answer sheet. Marks in its corners place it, and a row of squares says which page it is.

Printed sheets outlive a version, so nothing here may move. Lengths are in millimetres.
"""

import zlib
from typing import NamedTuple

from essaygrader.handwriting.types import Layout


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def as_shares(self) -> list[float]:
        """Its left, top, right and bottom, as shares of the page."""
        return [self.x / WIDTH, self.y / HEIGHT, (self.x + self.width) / WIDTH, (self.y + self.height) / HEIGHT]


WIDTH, HEIGHT = 210, 297
MARK = 6
CORNERS = [(12, 12), (198, 12), (198, 285), (12, 285)]
ID_AREA = Rectangle(78, 16, 116, 17)
ANSWER_AREA = Rectangle(15, 48, 180, 231)
WRITING = Rectangle(20, 53, 170, 221)
ID_BOX, MOST_ID_BOXES = 9, 12
LARGEST_CELL = 12

LAYOUTS = (Layout.VERTICAL_GRID, Layout.HORIZONTAL_GRID, Layout.RULED)
SQUARES = [Rectangle(45 + 4 * n, 283, 3, 4) for n in range(30)]


class Label(NamedTuple):
    """What the squares say."""

    prompt: int
    """Its number, below 1,024."""
    layout: Layout
    side: int
    """Which of a student's pages it is, from 0."""
    sides: int
    """Below 32."""

    @property
    def bits(self) -> str:
        data = f"{self.prompt:010b}{LAYOUTS.index(self.layout):02b}{self.side:05b}{self.sides:05b}"
        return data + f"{zlib.crc32(data.encode()) & 0xFF:08b}"

    @classmethod
    def from_bits(cls, bits: str) -> "Label | None":
        prompt, layout, side, sides = (int(bits[a:b], 2) for a, b in ((0, 10), (10, 12), (12, 17), (17, 22)))
        if layout >= len(LAYOUTS) or side >= sides:
            return None
        label = cls(prompt, LAYOUTS[layout], side, sides)
        return label if label.bits == bits else None


def black_shapes(label: Label) -> list[Rectangle]:
    corners = [Rectangle(x - MARK / 2, y - MARK / 2, MARK, MARK) for x, y in CORNERS]
    return corners + [square for square, bit in zip(SQUARES, label.bits, strict=True) if bit == "1"]


def id_boxes(count: int) -> list[Rectangle]:
    return [Rectangle(190 - ID_BOX * n, 19, ID_BOX, 11) for n in range(count, 0, -1)]


def rules(layout: Layout, line_length: int, lines: int) -> list[Rectangle]:
    """Each has no width or no height."""
    if layout is Layout.RULED:
        pitch = min(WRITING.height / lines, LARGEST_CELL)
        return [Rectangle(WRITING.x, WRITING.y + n * pitch, WRITING.width, 0) for n in range(lines + 1)]
    columns, rows = (lines, line_length) if layout.is_vertical else (line_length, lines)
    cell = min(WRITING.width / columns, WRITING.height / rows, LARGEST_CELL)
    left = (WIDTH - columns * cell) / 2
    across = [Rectangle(left, WRITING.y + n * cell, columns * cell, 0) for n in range(rows + 1)]
    return across + [Rectangle(left + n * cell, WRITING.y, 0, rows * cell) for n in range(columns + 1)]
