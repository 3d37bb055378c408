"""Our own answer sheet, filled in with a font where a real one has handwriting. Lengths are in millimetres."""

import io
from functools import cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

from essaygrader.formats.pdf_writing import font_file
from essaygrader.handwriting import answer_sheet
from essaygrader.handwriting.answer_sheet import Label, Rectangle

DOTS_PER_MM = 7
CELLS = 20
NOTICE = "デモ用にフォントで描いたもので、手書きではありません。"
PAPER, RULE, PENCIL = 248, 130, 60
TURNED = "ー〜…「」（）"
"""Those that turn with the line, in vertical writing."""


def draw_sheet(label: Label, code: str, text: str) -> bytes:
    """As a JPEG."""
    sheet = Image.new("L", (answer_sheet.WIDTH * DOTS_PER_MM, answer_sheet.HEIGHT * DOTS_PER_MM), PAPER)
    pen, hand = ImageDraw.Draw(sheet), Random(code)
    for shape in answer_sheet.black_shapes(label):
        pen.rectangle(_corners(shape), fill=0)
    pen.text((20 * DOTS_PER_MM, 21 * DOTS_PER_MM), "解答用紙", 0, _font(7))
    pen.text((20 * DOTS_PER_MM, 37 * DOTS_PER_MM), NOTICE, 0, _font(4))
    for box, digit in zip(answer_sheet.id_boxes(len(code)), code, strict=True):
        pen.rectangle(_corners(box), outline=RULE, width=2)
        _write(sheet, digit, box, hand)
    rules = answer_sheet.rules(label.layout, CELLS, CELLS)
    for rule in rules:
        pen.line(_corners(rule), RULE, 2)
    top, cell = rules[0], rules[0].width / CELLS
    for index, character in enumerate("".join(text.split())[: CELLS**2]):
        column, row = divmod(index, CELLS)
        box = Rectangle(top.x + top.width - (column + 1) * cell, top.y + row * cell, cell, cell)
        _write(sheet, character, box, hand)
    file = io.BytesIO()
    sheet.save(file, "JPEG", quality=60)
    return file.getvalue()


def _write(sheet: Image.Image, character: str, box: Rectangle, hand: Random) -> None:
    left, top, right, bottom = _corners(box)
    ink = Image.new("L", (right - left, bottom - top))
    across, down = (0.95, 0) if character in "、。" else (hand.gauss(0.5, 0.02), hand.gauss(0.5, 0.02))
    ImageDraw.Draw(ink).text((across * ink.width, down * ink.height), character, 255, _font(6), anchor="mm")
    tilt = hand.gauss(-90 if character in TURNED else 0, 3)
    sheet.paste(PENCIL, (left, top), ink.rotate(tilt, Image.Resampling.BILINEAR))


def _corners(shape: Rectangle) -> list[int]:
    return [round(mm * DOTS_PER_MM) for mm in (shape.x, shape.y, shape.x + shape.width, shape.y + shape.height)]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(), size * DOTS_PER_MM)
