"""Counting characters as a reader does, and making a plain copy of a text for analysis."""

import re
import unicodedata
from collections.abc import Sequence

# Controls, zero-width and direction marks, variation selectors and lone surrogates.
_INVISIBLE = (
    r"\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
)
INVISIBLE = re.compile(f"[{_INVISIBLE}]")
VISIBLE = re.compile(rf"[^\s{_INVISIBLE}]")
# Anything but Latin, kana, kanji and their punctuation, none of which joins its neighbour in one grapheme.
MAY_JOIN = re.compile(r"[^\x00-\u02ff\u2010-\u2027\u2190-\u25ff\u3000-\u3029\u3041-\u3096\u309b-\u9fff\uff01-\uff9d]")


def count_characters(text: str) -> int:
    """The number of graphemes, not counting line breaks."""
    return sum(len(_graphemes(line)) for line in text.splitlines())


def is_blank(text: str) -> bool:
    return not VISIBLE.search(text)


def normalise(text: str) -> str:
    """A copy in which full-width and half-width forms are one (NFKC), without invisible characters."""
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", text))


def origins(text: str, normalised: str) -> tuple[Sequence[int], Sequence[int]]:
    """For each character of `normalised`, where its source starts in `text`, and where it ends."""
    if text == normalised:
        return range(len(text)), range(1, len(text) + 1)
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    # What an invisible character parts is joined once it is dropped, so each is made to cling like a selector.
    for grapheme in _graphemes(INVISIBLE.sub(lambda found: found[0] if found[0] == "\u200d" else "\ufe00", text)):
        width = len(normalise(grapheme))
        starts += [position] * width
        position += len(grapheme)
        ends += [position] * width
    return starts, ends


def _graphemes(text: str) -> Sequence[str]:
    if not MAY_JOIN.search(text):
        return text
    import regex

    return regex.findall(r"\X", text)
