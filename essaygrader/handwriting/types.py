"""What a reading of handwriting is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from essaygrader.formats.errors import gettext_noop


class Layout(StrEnum):
    VERTICAL_GRID = "vertical-grid"
    HORIZONTAL_GRID = "horizontal-grid"
    RULED = "ruled"
    VERTICAL = "vertical"
    HORIZONTAL = "horizontal"

    @property
    def is_vertical(self) -> bool:
        return self in (Layout.VERTICAL_GRID, Layout.VERTICAL)

    @property
    def is_grid(self) -> bool:
        return self in (Layout.VERTICAL_GRID, Layout.HORIZONTAL_GRID)


class Withheld(StrEnum):
    """Why there is no draft."""

    NO_LAYOUT = "no_layout"
    DIRECTION = "direction"
    DOUBTFUL = "doubtful"
    EMPTY = "empty"


WHY_WITHHELD = {
    Withheld.NO_LAYOUT: gettext_noop("The grid or the rules were not found whole, so lines could have been lost."),
    Withheld.DIRECTION: gettext_noop("The writing seems to run in the other direction than the layout says."),
    Withheld.DOUBTFUL: gettext_noop("Too many characters are doubtful. The page may be upside down, or hard to read."),
    Withheld.EMPTY: gettext_noop("No writing was found."),
}


class WithheldError(Exception):
    def __init__(self, reason: Withheld) -> None:
        self.reason = reason


class Box(NamedTuple):
    """In pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


class Line(NamedTuple):
    text: str
    doubtful: list[int]
    """Offsets into the text."""
    box: Box
    opens_paragraph: bool = False


@dataclass(frozen=True)
class Draft:
    lines: tuple[Line, ...] = ()
    withheld: Withheld | None = None

    @property
    def text(self) -> str | None:
        return None if self.withheld else join_lines(self.lines)[0]

    @property
    def doubtful(self) -> list[int]:
        return join_lines(self.lines)[1]


_LATIN_BREAK = re.compile(r"[A-Za-z,.;:?!] [A-Za-z]")


def join_lines(lines: Iterable[Line]) -> tuple[str, list[int]]:
    """The text, and its doubtful offsets. Where a line ends on the paper is not part of what was written."""
    text, doubtful = "", []
    for line in lines:
        if text and line.text:
            if line.opens_paragraph:
                text += "\n"
            elif " " in line.text and _LATIN_BREAK.fullmatch(f"{text[-1]} {line.text[0]}"):
                text += " "
        doubtful += [len(text) + offset for offset in line.doubtful]
        text += line.text
    return text, doubtful
