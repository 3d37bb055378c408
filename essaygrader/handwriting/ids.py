"""Reading a student's id, from a row or a column of boxes or from a plain space."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from essaygrader.handwriting.imaging import WHITE, Grey, cut, deepened, spans, whitened, writing_in
from essaygrader.handwriting.recogniser import SURE, recognise
from essaygrader.handwriting.rules import SMALLEST_PITCH, strokes_longer_than, without_rules

DIGITS = "0123456789"


class IdReading(NamedTuple):
    text: str = ""
    is_sure: bool = False


def read_id(image: Grey, alphabet: str = DIGITS) -> IdReading:
    if min(image.shape) < SMALLEST_PITCH:
        return IdReading()
    is_column = len(image) > 1.5 * image.shape[1]
    white = whitened(image)
    white = np.ascontiguousarray(white.T) if is_column else white
    rules = spans(strokes_longer_than(white, white.shape[1] // 3).max(axis=1))
    boxes = [each.T if is_column else each for each in _boxes(white, rules)]
    if written := [box for box in map(deepened, boxes) if writing_in(box)]:
        strip = np.hstack([_narrowed(box) for box in written])
    else:
        clean = deepened(without_rules(white, rules))
        if boxes or is_column or not (ink := writing_in(clean)):
            return IdReading()
        strip = np.pad(cut(clean, ink), ink.height // 6, constant_values=WHITE)
    characters = [each for each in recognise(strip, alphabet) if each.text != " "]
    is_whole = bool(characters) and len(characters) == len(written or characters)
    return IdReading(
        "".join(each.text for each in characters), is_whole and all(each.confidence >= SURE for each in characters)
    )


def _boxes(white: Grey, rules: list[tuple[int, int]]) -> list[Grey]:
    """The inside of each, where the tallest space between two rules is divided evenly."""
    top, bottom = max(
        ((a[1] + 1, b[0] - 1) for a, b in pairwise(rules)), key=lambda gap: gap[1] - gap[0], default=(0, 0)
    )
    if bottom - top < SMALLEST_PITCH:
        return []
    row = white[top:bottom]
    sides = spans((cv2.blur(row, (1, 9)) < 230).mean(axis=0) > 0.95)
    gaps = [(a[1] + 1, b[0] - 1) for a, b in pairwise(sides) if b[0] - a[1] > SMALLEST_PITCH]
    usual = np.median([end - start for start, end in gaps] or [0])
    # A wider box holds the label.
    return [row[:, start:end] for start, end in gaps if end - start < 1.3 * usual] if len(gaps) > 1 else []


def _narrowed(box: Grey) -> Grey:
    """Of one height, and without the space beside the digit."""
    ink = writing_in(box)
    assert ink
    digit = np.pad(box[:, ink.left : ink.right], ((0, 0), (len(box) // 8,) * 2), constant_values=WHITE)
    return cv2.resize(digit, (max(1, digit.shape[1] * 64 // len(digit)), 64), interpolation=cv2.INTER_AREA)
