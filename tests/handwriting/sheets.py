"""Answer sheets written in a pen-like font, with an unsteady hand, and scanned askew."""

import random
import subprocess
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.programs import missing, require_program

A4 = (1654, 2339)
TURNED = "ー「」（）"
IN_THE_CORNER = "、。"
SMALL = "っゃゅょァィェォッャュョ"


@cache
def font(size):
    command = [require_program("fc-list"), "--format=%{file}\n", "Klee One:style=Regular"]
    paths = sorted(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())
    return ImageFont.truetype(paths[0] if paths else missing("The font Klee One"), size)


class Sheet:
    def __init__(self, size=A4, image=None, seed=0):
        self.image = image or Image.new("L", size, 255)
        self.draw, self.random = ImageDraw.Draw(self.image), random.Random(seed)

    def write(self, character, x, y, cell, vertical=False):
        glyph = Image.new("L", (cell, cell))
        pen = font(round(cell * self.random.uniform(0.7, 0.8)))
        ImageDraw.Draw(glyph).text((cell / 2, cell / 2), character, 255, pen, anchor="mm", stroke_width=0.4)
        shift = (0, 0)
        if vertical and character in TURNED:
            glyph = glyph.rotate(-90)
        elif vertical and character in IN_THE_CORNER + SMALL:
            shift = (0.45 * cell, -0.5 * cell) if character in IN_THE_CORNER else (0.13 * cell, -0.22 * cell)
        slip = [round(each + self.random.uniform(-0.03, 0.03) * cell) for each in shift]
        glyph = glyph.rotate(self.random.uniform(-4, 4), Image.Resampling.BICUBIC)
        self.image.paste(70, (round(x) + slip[0], round(y) + slip[1]), glyph)

    def grid(self, text, vertical, length=20, lines=20, cell=62, gutter=0, fold=0, at=(150, 450), shade=120):
        """A line break ends the line. With `fold`, the lines are in two halves with that space between them."""
        rows = [part[n : n + length] for part in text.split("\n") for n in range(0, len(part), length)]
        for line in range(lines):
            half, place = divmod(line, lines // 2)
            if vertical:
                x, y = at[0] + (lines - 1 - line) * (cell + gutter) + fold * (not half), at[1]
            elif fold:
                x, y = at[0] + half * (length * cell + fold), at[1] + place * (cell + gutter)
            else:
                x, y = at[0], at[1] + line * (cell + gutter)
            for n in range(length):
                left, top = (x, y + n * cell) if vertical else (x + n * cell, y)
                self.draw.rectangle((left, top, left + cell, top + cell), outline=shade, width=2)
                if line < len(rows) and n < len(rows[line]):
                    self.write(rows[line][n], left, top, cell, vertical)
        return self

    def plain(self, text, length=24, pitch=84, at=(150, 450), vertical=False):
        for n, character in enumerate(text):
            line, place = divmod(n, length)
            x, y = (
                (at[0] - line * pitch, at[1] + place * 54) if vertical else (at[0] + place * 54, at[1] + line * pitch)
            )
            self.write(character, x + 8, y + 14, 62, vertical)
        return self

    def ruled(self, text, lines=16, at=(150, 450), first=0):
        for n in range(first, lines + 1):
            self.draw.line((at[0], at[1] + n * 84, at[0] + 1350, at[1] + n * 84), 120, 2)
        return self.plain(text, at=at)

    def heading(self, code, name="", at=(1000, 170)):
        self.draw.text((150, at[1]), "小論文　解答用紙", 0, font(60), stroke_width=1)
        self.draw.text((at[0] - 180, at[1] + 20), "受験番号", 0, font(40), stroke_width=1)
        for n in range(6):
            self.draw.rectangle((at[0] + n * 76, at[1], at[0] + (n + 1) * 76, at[1] + 90), outline=60, width=2)
        for n, digit in enumerate(code):
            self.write(digit, at[0] + n * 76, at[1] + 7, 76)
        return self.plain(name, at=(at[0], at[1] + 110))

    def scanned(self, skew=0.8, slip=(0, 0)):
        page = np.array(self.image.rotate(skew, Image.Resampling.BICUBIC, translate=slip, fillcolor=255), np.float32)
        noise = np.random.default_rng(0).standard_normal(page.shape, np.float32)
        return (page * np.linspace(0.97, 0.9, page.shape[1]) + 2 * noise).clip(0, 255).astype(np.uint8)


def saved(pages, kind="PDF", **options):
    first, *rest = (Image.fromarray(page) for page in pages)
    file = BytesIO()
    first.save(file, kind, **({"save_all": True, "append_images": rest} if rest else {}), **options)
    return file.getvalue()


def shade(level, size=(60, 40)):
    return np.full(size, level, np.uint8)
