"""From the characters on a PDF's pages back to the paragraphs that were typed.

Each page is first turned so that its lines run from left to right. Vertical writing then needs no rules of its own.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from statistics import median

from essaygrader.formats.typography import Raised, joined

WIDE = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
RUBY = re.compile(r"[ぁ-ヿ•●○◦﹅﹆、\s]")
CLOSING = "、。，．）」』】〕！？ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々"
OPENING = "（「『【〔"
SENTENCE_ENDS = tuple("。．.！？!?」")
LIST_ITEM = re.compile(r"[•●○■□◆◇・※]|[(（]?\d\d?[.．)）](?!\d)")
PAGE_NUMBER = re.compile(
    r"[-‐–—―−－(（\[\s]*(p\.?|page)?\s*\d{1,3}(\s*(/|／|of)\s*\d{1,3})?\s*(ページ|頁)?[-‐–—―−－)）\]\s]*", re.IGNORECASE
)
MARGIN = 0.18
"""The share of a page's height, at its top and at its foot, in which headers and footers stand."""
SHORTEST_LINE = 12
"""In characters' widths. Anything shorter was ended by its writer."""


@dataclass
class Glyph:
    text: str
    centre: complex
    extent: complex
    size: float
    height_on_page: float
    """From 0 at the foot to 1 at the top."""
    is_furniture: bool = False
    """The PDF itself says that it is no part of the content."""
    follows_gap: bool = False

    @property
    def start(self) -> float:
        return self.centre.real - abs(self.extent.real) / 2

    @property
    def end(self) -> float:
        return self.centre.real + abs(self.extent.real) / 2

    @property
    def depth(self) -> float:
        """It grows from each line to the next."""
        return -self.centre.imag


class Line:
    def __init__(self, glyphs: list[Glyph]) -> None:
        self.glyphs = [glyph for glyph in glyphs if not glyph.text.isspace()]
        self.size = median(glyph.size for glyph in self.glyphs)
        self.depth = median(glyph.depth for glyph in self.glyphs)
        self.height_on_page = median(glyph.height_on_page for glyph in self.glyphs)
        self.start, self.end = self.glyphs[0].start, self.glyphs[-1].end
        self.text = joined(self._pieces(glyphs)).strip(" ")
        self.left, self.right = self.start, self.end
        """The edges of the column that it stands in."""

    def _pieces(self, glyphs: list[Glyph]) -> Iterator[str]:
        for before, glyph in pairwise([glyphs[0], *glyphs]):
            if glyph.follows_gap and glyph is not before:
                yield _space_between(before.text, glyph.text)
            if glyph.text == " " and glyph.end - glyph.start > 0.9 * glyph.size:
                yield "　"  # Fonts draw it as a wide space, and the PDF calls it a plain one.
                continue
            is_raised = glyph.size < 0.9 * self.size and glyph.depth < self.depth - 0.1 * self.size
            yield Raised(glyph.text) if is_raised else glyph.text

    @property
    def indented(self) -> str:
        """As the first line of a paragraph. A PDF keeps only the room that a full-width space took."""
        is_indented = 0.4 < (self.start - self.left) / self.size < 1.4 and WIDE.search(self.text)
        return "　" + self.text.lstrip("　") if is_indented else self.text

    @property
    def first_word_width(self) -> float:
        """Of what could not have been split to fill the line before."""
        opening = len(list(takewhile(lambda glyph: glyph.text in OPENING, self.glyphs[:-1])))
        last = self.glyphs[opening]
        for glyph in self.glyphs[opening + 1 :]:
            is_same_word = not WIDE.match(last.text) and not WIDE.match(glyph.text)
            if glyph.text not in CLOSING and not (is_same_word and glyph.start - last.end < 0.15 * self.size):
                break
            last = glyph
        return last.end - self.start


def text_of_pages(pages: list[list[Glyph]]) -> str:
    lines_by_page = _without_furniture([_lines(_without_ruby(_turned(glyphs))) for glyphs in pages])
    columns = [column for page in lines_by_page for column in _columns(page)]
    _find_edges(columns)
    lines = [line for column in columns for line in column]
    steps = [step for line, following in pairwise(lines) if (step := following.depth - line.depth) > 0.9 * line.size]
    pitch = sorted(steps)[len(steps) // 4] if steps else 0
    filled = [_fills_its_column(line, following, pitch) for line, following in pairwise(lines)]
    # Where no line breaks off in mid-sentence, the longest line may be well short of the margin.
    wraps = any(is_full and not line.text.endswith(SENTENCE_ENDS) for line, is_full in zip(lines, filled, strict=False))
    pieces = [line.indented for line in lines[:1]]
    for (line, following), is_full in zip(pairwise(lines), filled, strict=True):
        if is_full and wraps:
            pieces += [_joint(line.text, following.text), following.text]
        else:
            pieces += ["\n", following.indented]
    return "".join(pieces)


def _joint(line: str, following: str) -> str:
    return "" if re.search(r"\w-$", line) else _space_between(line[-1], following[0])


def _space_between(before: str, after: str) -> str:
    """Japanese has no spaces, so a gap beside it is only the typesetter's."""
    return "" if any(WIDE.match(each) or each.isspace() for each in (before, after)) else " "


def _turned(glyphs: list[Glyph]) -> list[Glyph]:
    steps = (after.centre - before.centre for before, after in pairwise(glyphs))
    ways = Counter(max((1, -1j, 1j, -1), key=lambda way: (step / way).real) for step in steps)
    way = max(ways, key=ways.__getitem__, default=1)
    return [replace(glyph, centre=glyph.centre / way, extent=glyph.extent / way) for glyph in glyphs]


def _without_ruby(glyphs: list[Glyph]) -> list[Glyph]:
    """Readings and emphasis marks are about half the size of the line that they stand just above."""
    bases = sorted({(round(glyph.depth, 1), glyph.size) for glyph in glyphs if WIDE.match(glyph.text)})

    def is_ruby(glyph: Glyph) -> bool:
        first, last = (bisect_left(bases, (glyph.depth + reach * glyph.size,)) for reach in (0.8, 2.6))
        return any(size > 1.5 * glyph.size for _, size in bases[first:last][:20])

    return [glyph for glyph in glyphs if not (RUBY.match(glyph.text) and is_ruby(glyph))]


def _lines(glyphs: list[Glyph]) -> list[Line]:
    runs: list[list[Glyph]] = []
    for glyph in glyphs:
        # PDFium may swap the first characters of neighbouring vertical lines.
        run = next((run for run in runs[:-4:-1] if _continues(run[-1], glyph)), None)
        if run is None:
            runs.append([glyph])
        else:
            run.append(glyph)
    return [Line(run) for run in runs if not all(glyph.text.isspace() for glyph in run)]


def _continues(before: Glyph, glyph: Glyph) -> bool:
    size = max(before.size, glyph.size)
    # A page number may stand right under a vertical line.
    widest_gap = 2 * size if before.size == glyph.size else size / 2
    is_apart = glyph.start - before.end > widest_gap and abs(glyph.height_on_page - before.height_on_page) > 0.025
    return abs(glyph.depth - before.depth) < 0.6 * size and glyph.end > before.start - size and not is_apart


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers, and the headers and footers that are marked as such or stand on every page."""

    bands = [band for page in pages for band in _outermost(page)]
    texts = ["".join(line.text for line in band) for band in bands]
    wordings = [
        (re.sub(r"\d+", "", text), round(band[0].height_on_page, 2)) for band, text in zip(bands, texts, strict=True)
    ]
    uses = Counter(wordings)
    furniture = {
        line
        for band, text, wording in zip(bands, texts, wordings, strict=True)
        for line in band
        if PAGE_NUMBER.fullmatch(text)
        or (uses[wording] == len(pages) > 1 and not text.endswith(SENTENCE_ENDS))
        or all(glyph.is_furniture for glyph in line.glyphs)
    }
    return [[line for line in page if line not in furniture] for page in pages]


def _outermost(page: list[Line]) -> Iterator[list[Line]]:
    """What stands highest, and what stands lowest, if that is in the margin."""
    heights = [line.height_on_page for line in page]
    for end in {min(heights), max(heights)} if page else ():
        band = [line for line in page if abs(line.height_on_page - end) < 0.005]
        if len(band) < len(page) and not MARGIN < end < 1 - MARGIN:
            yield band


def _columns(page: list[Line]) -> list[list[Line]]:
    """A column ends where the text goes back up the page."""
    columns = [page[:1]] if page else []
    for before, line in pairwise(page):
        rise = (before.depth - line.depth) / line.size
        if rise > 5 or (rise > -0.5 and line.start > before.start + SHORTEST_LINE * line.size):
            columns.append([])
        columns[-1].append(line)
    return [sorted(column, key=lambda line: line.depth) for column in columns]


def _find_edges(columns: list[list[Line]]) -> None:
    """Columns that begin alike are equally wide."""
    rights: dict[int, float] = {}
    lefts = [round(min(line.start for line in column)) for column in columns]
    for left, column in zip(lefts, columns, strict=True):
        # A full stop may hang in the margin.
        ends = [line.glyphs[-1].start if line.text[-1] in "、。，．" else line.end for line in column]
        rights[left] = max(rights.get(left, left), *ends)
    for left, column in zip(lefts, columns, strict=True):
        alike = [each for each in rights if abs(each - left) < 2 * column[0].size]
        edges = min(alike, default=left), max((rights[each] for each in alike), default=rights[left])
        for line in column:
            line.left, line.right = edges


def _fills_its_column(line: Line, following: Line, pitch: float) -> bool:
    """Whether only the edge of the page parts two lines."""
    indent = following.start - following.left
    # Under a bullet or in a quotation, every line is indented alike.
    hangs = abs(following.start - line.start) < 0.6 * line.size or LIST_ITEM.match(line.text)
    is_indented = indent > 0.8 * line.size and (line.text.endswith(SENTENCE_ENDS) or not hangs)
    slack = 0.6 if line.text.endswith(SENTENCE_ENDS) else 2.6  # A word with ruby is not split either.
    return (
        line.end - line.start >= SHORTEST_LINE * line.size
        and line.right - line.end < following.first_word_width + slack * line.size
        and following.depth - line.depth < 1.6 * max(pitch, line.size)
        and abs(following.size - line.size) < 0.15 * line.size
        and not (is_indented or following.text.startswith("　") or LIST_ITEM.match(following.text))
    )
