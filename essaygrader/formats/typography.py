"""Plain text for what a document shows with fonts, position or a grid."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import zip_longest

UNKNOWN = "〓"
"""Stands where a document has a character that cannot be told, so that a reader sees the gap."""


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


PICTURE_FONTS = {
    "symbol": _from(
        0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    )
    | _from(0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑")
    | _from(0xF1, "〉∫"),
    # What Word's autocorrect makes of :) and -->, and its bullets and ticks.
    "wingdings": {0x20: " ", 0x4A: "☺", 0x4C: "☹", 0x6C: "●", 0x6E: "■", 0xA7: "▪", 0xF3: "⇔", 0xFC: "✓"}
    | _from(0xDF, "←→↑↓")
    | _from(0xE7, "⇐⇒"),
}
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
EXPONENT = re.compile(r"[-+−]?[0-9]+|[-+−]")
GRID_SQUARES = 10
"""The fewest squares in a line of 原稿用紙."""


class Raised(str):
    """Text that is set above the line."""

    __slots__ = ()


def in_font(text: str, font: str) -> str:
    """Symbol and Wingdings draw μ or an arrow for a Latin letter, or for that letter's code plus F000."""
    shown = PICTURE_FONTS.get(font.lower())
    if shown is None:
        return text
    return "".join(
        shown.get(ord(each) & 0xFF, UNKNOWN) if re.match("[ -ÿ\uf020-\uf0ff]", each) else each for each in text
    )


def joined(pieces: Iterable[str]) -> str:
    """A power keeps its place, or 10³ would be 103. The 2 of m2 or CO2 reads the same on the line."""
    text: list[str] = []
    for piece in filter(None, pieces):
        is_power = isinstance(piece, Raised) and text and re.match(r"[\d⁰¹²³⁴-⁻]", text[-1][-1])
        text.append(piece.translate(RAISED) if is_power and EXPONENT.fullmatch(piece) else piece)
    return "".join(text)


def grouped(term: str) -> str:
    """A part of a formula, in brackets unless it is one number or letter."""
    return term if re.fullmatch(r"[\d.]*|\w|[^\W\x00-\x7f]+|\([^()]*\)", term) else f"({term})"


def power(exponent: str) -> str:
    return exponent.translate(RAISED) if EXPONENT.fullmatch(exponent) else f"^{grouped(exponent)}" if exponent else ""


def table_text(rows: list[list[str]], *, is_vertical: bool = False) -> str:
    """The cells one after another, each ending in its own line break. 原稿用紙 is read as running text."""
    squares = [[cell.strip() for cell in row] for row in rows]
    if not _is_grid(squares):
        return "".join(cell for row in rows for cell in row)
    columns = [list(column) for column in zip_longest(*squares, fillvalue="")][::-1]
    readings = [_running_text(lines) for lines in ((columns, squares) if is_vertical else (squares, columns))]
    # Read the wrong way, the empty end of each paragraph falls in the middle of many lines.
    return min(readings, key=lambda text: text.count("\n") + text.count("　")) + "\n"


def _is_grid(squares: list[list[str]]) -> bool:
    written = [square for row in squares for square in row if square]
    japanese = sum(unicodedata.category(square[0]) == "Lo" for square in written)
    return (
        max(map(len, squares), default=0) >= GRID_SQUARES
        and all(len(square) <= 3 for square in written)  # The last square of a line also takes 。 and 」.
        and sum(len(square) == 1 for square in written) > 0.8 * len(written)
        and japanese * 2 > len(written)
    )


def _running_text(lines: list[list[str]]) -> str:
    text = ""
    for line in filter(any, lines):
        written = "".join(square or "　" for square in line)
        if text and not line[0] and not text.endswith("\n"):
            text += "\n"
        text += written if line[-1] else written.rstrip("　") + "\n"
    return text.rstrip("\n")
