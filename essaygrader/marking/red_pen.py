"""Comments on a phrase of an essay. Each keeps the phrase itself, so that it finds its place in a corrected text."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

MOST_REMARKS = 30
MAX_REMARK_CHARACTERS = 200


class Remark(NamedTuple):
    number: int
    quote: str
    text: str
    span: tuple[int, int] | None
    """None if the phrase is no longer in the essay."""


class Stretch(NamedTuple):
    text: str
    is_marked: bool
    numbers: str
    """Of the remarks whose phrases end here."""


def place(essay: str, stored: Iterable[Mapping[str, Any]]) -> list[Remark]:
    """Numbered in reading order. A phrase that occurs twice is taken where it is nearest to where it was."""
    found = set()
    for remark in stored:
        starts = [match.start() for match in re.finditer(f"(?={re.escape(remark['quote'])})", essay)]
        start = min((abs(start - remark["start"]), start) for start in starts)[1] if starts else len(essay)
        found.add((start, remark["quote"], remark["text"]))
    return [
        Remark(number, quote, text, (start, start + len(quote)) if start < len(essay) else None)
        for number, (start, quote, text) in enumerate(sorted(found), 1)
    ]


def stretches(essay: str, remarks: Iterable[Remark]) -> list[Stretch]:
    """The essay, cut wherever a remark's phrase starts or ends."""
    spans = {remark.number: remark.span for remark in remarks if remark.span}
    cuts = sorted({0, len(essay), *(edge for span in spans.values() for edge in span)})
    return [
        Stretch(
            essay[start:end],
            any(first <= start < last for first, last in spans.values()),
            ",".join(str(number) for number, (_first, last) in spans.items() if last == end),
        )
        for start, end in pairwise(cuts)
    ]
