"""A script that reads PDFs from standard input, and prints a line of JSON for each: its text, or what is wrong.

It runs in a process of its own, as PDFium is not safe in threads, and a small PDF can unpack to gigabytes.
"""

import ctypes
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from essaygrader.formats import limits
from essaygrader.formats.isolation import limit_memory
from essaygrader.formats.pdf_layout import Glyph, text_of_pages
from essaygrader.formats.typography import PICTURE_FONTS, UNKNOWN, in_font

MEMORY = 512 * limits.MEGABYTE
MOST_CHARACTERS = 1_000_000
MOST_UNKNOWN = 0.02
LINE_END_HYPHEN = 2
UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")


def _upright(code: int) -> str:
    plain = chr(int(unicodedata.decomposition(chr(code)).split()[1], 16))
    return chr(ord(plain) + 0xFEE0) if plain.isascii() else plain


# A font draws several characters with one shape, and a PDF often names another than the one that was typed:
# a radical, a ligature, or the form for vertical writing.
LOOKALIKES = (
    {code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))}
    | {code: _upright(code) for code in (*range(0xFE10, 0xFE1A), *range(0xFE30, 0xFE45), 0xFE47, 0xFE48)}
    | str.maketrans(
        "‧\xa0⼾⿊⺁⺄⺆⺈⺊⺌⺎⺐⺒⺓⺛⺜⺝⺞⺟⺠⺧⺩⺫⺬⺶⺻⺼⺽⻁⻄⻆⻏⻑⻗⻘⻝⻡⻣⻤⻨⻩⻫⻭⻯⻱⻲",
        "・ 戸黒厂乙冂刀卜小兀尢巳幺旡日月歺母民牛王目示羊聿肉臼虎西角邑長雨青食首骨鬼麦黄斉歯竜龜亀",
    )
)


def read_pdf(data: bytes) -> dict[str, str]:
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > limits.MAX_PDF_PAGES:
                first = document[0]
                is_typed = any(glyph.text.isalpha() for glyph in _glyphs(first, first.get_textpage()))
                return {"fault": "long" if is_typed else "scan"}
            pages, characters = [], 0
            for page in document:
                text = page.get_textpage()
                if (characters := characters + text.count_chars()) > MOST_CHARACTERS:
                    return {"fault": "long"}
                glyphs = list(_glyphs(page, text))
                if glyphs or raw.FPDFPage_CountObjects(page):  # A page with nothing at all on it hides no writing.
                    pages.append(glyphs)
                page.close()
    except pdfium.PdfiumError as error:
        return {"fault": "locked" if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else "scan"}
    # A scanner may add a page number, and a typed cover sheet may come before handwritten pages.
    typed = [page for page in pages if any(glyph.text.isalpha() for glyph in page)]
    shown = [glyph.text for page in pages for glyph in page]
    if len(typed) * 2 <= len(pages) or shown.count(UNKNOWN) > max(MOST_UNKNOWN * len(shown), 1):
        return {"fault": "scan"}
    # Some PDFs give the two halves of a rare kanji one at a time.
    return {"text": text_of_pages(typed).encode("utf-16", "surrogatepass").decode("utf-16", "replace")}


def _glyphs(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[Glyph]:
    _, foot, _, top = page.get_bbox()
    matrix, follows_gap = raw.FS_MATRIX(), False
    for index in range(text.count_chars()):
        if raw.FPDFText_IsGenerated(text, index):
            follows_gap = True
            continue
        run = raw.FPDFText_GetTextObject(text, index)
        # Invisible text is a scanner's guess at the picture beneath it.
        if raw.FPDFTextObj_GetTextRenderMode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            continue
        left, low, right, high = text.get_charbox(index, loose=True)
        raw.FPDFText_GetMatrix(text, index, matrix)
        yield Glyph(
            _character(text, index),
            centre=complex(left + right, low + high) / 2,
            extent=complex(right - left, high - low),
            size=abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d),
            height_on_page=((low + high) / 2 - foot) / (top - foot or 1),
            is_furniture=_is_artifact(run),
            follows_gap=follows_gap,
        )
        follows_gap = False


def _character(text: pdfium.PdfTextPage, index: int) -> str:
    code = raw.FPDFText_GetUnicode(text, index)
    if code == LINE_END_HYPHEN and raw.FPDFText_IsHyphen(text, index):
        return "-"
    if 0xF020 <= code <= 0xF0FF:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
        if font := next((font for font in PICTURE_FONTS if font.encode() in name.value.lower()), None):
            return in_font(chr(code), font)
    if code > sys.maxunicode or raw.FPDFText_HasUnicodeMapError(text, index) or UNREADABLE.match(chr(code)):
        return UNKNOWN
    return chr(code).translate(LOOKALIKES)


def _is_artifact(run: Any) -> bool:
    name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(run)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(run, index), name, ctypes.sizeof(name), length)
        if bytes(name).startswith("Artifact".encode("utf-16-le")):
            return True
    return False


def main() -> None:
    limit_memory(MEMORY)
    while size := sys.stdin.buffer.readline():
        print(json.dumps(read_pdf(sys.stdin.buffer.read(int(size)))), flush=True)


if __name__ == "__main__":
    main()
