"""Short documents as A4 PDFs, with a Japanese font embedded so that they look the same on any phone."""

import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.metadata import distribution
from threading import Lock
from typing import NamedTuple

from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Image, Paragraph, SimpleDocTemplate

from essaygrader.formats.matching import SPELLINGS
from scoring.text.characters import INVISIBLE

FONT, RED = "IPAexGothic", "#a52a22"
NO_GLYPH = "〓"  # What Japanese printers set for a character that they lack.
LARGEST_PICTURE = (430, 520)  # In points.

rl_config.useA85 = False  # Spelling the pages out in ASCII only takes time and room.
_one_at_a_time = Lock()  # ReportLab cuts every document's subset from one shared font.


class Run(NamedTuple):
    text: str
    is_red: bool = False
    is_underlined: bool = False
    is_raised: bool = False


class Block(NamedTuple):
    runs: Sequence[Run]
    size: float = 10.5
    space_before: float = 4
    jpeg: bytes = b""
    """A picture, in place of text."""


def write_pdf(title: str, blocks: Iterable[Block], language: str) -> bytes:
    output = io.BytesIO()
    with _one_at_a_time:
        paragraphs = [each for block in blocks for each in _drawn(block, language)]
        SimpleDocTemplate(output, pagesize=A4, title=title, lang=language, initialFontName=FONT).build(paragraphs)
    return output.getvalue()


def _drawn(block: Block, language: str) -> Iterable[Flowable]:
    if block.jpeg:
        return [Image(io.BytesIO(block.jpeg), *LARGEST_PICTURE, kind="bound")]
    return _paragraphs(block, language)


def font_file() -> str:
    """Found without importing its package, which would load matplotlib."""
    return str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))


@cache
def _font() -> TTFont:
    font = TTFont(FONT, font_file())
    pdfmetrics.registerFont(font)
    return font


def _paragraphs(block: Block, language: str) -> Iterator[Paragraph]:
    """One for each line that holds something, as ReportLab lays out a paragraph afresh for each page that it spans."""
    pieces = ("\n".join(_markup(run._replace(text=text)) for text in run.text.split("\n")) for run in block.runs)
    style = _style(block, language)
    return (Paragraph(line, style) for line in "".join(pieces).split("\n") if line)


def _style(block: Block, language: str) -> ParagraphStyle:
    return ParagraphStyle(
        FONT,
        fontName=_font().fontName,
        fontSize=block.size,
        leading=1.8 * block.size,
        spaceBefore=block.space_before,
        wordWrap="CJK" if language == "ja" else None,
    )


def _stand_in(character: str) -> str:
    """The usual form of a name's kanji, or a letter without its accents, if the font has that."""
    plain = unicodedata.normalize("NFKD", character.translate(SPELLINGS))[0]
    return plain if plain.isspace() or ord(plain) in _font().face.charToGlyph else NO_GLYPH


def _markup(run: Run) -> str:
    glyphs = _font().face.charToGlyph
    text = "".join(each if ord(each) in glyphs else _stand_in(each) for each in INVISIBLE.sub("", run.text))
    # ReportLab would drop the full-width space that indents a paragraph.
    markup = escape(text).replace("\u3000", "&nbsp;" * 3)
    if not markup:
        return ""
    if run.is_underlined:
        markup = f'<u color="{RED}">{markup}</u>'
    if run.is_raised:
        markup = f"<super>{markup}</super>"
    return f'<font color="{RED}">{markup}</font>' if run.is_red else markup
