"""What a student changed between two attempts."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

CLAUSE = re.compile(r"[^、。，．,.\n]*[、。，．,.\n]+|[^、。，．,.\n]+")
MOST_PAIRS = 150_000  # Of characters, which are slow to compare. Past it, whole clauses are marked.

Pieces = list[tuple[str, bool]]
"""A text in pieces, each with whether it is missing from the other."""


class Changes(NamedTuple):
    before: Pieces
    after: Pieces


def changes_between(before: str, after: str) -> Changes:
    changes = Changes([], [])
    for old, new in _aligned(before, after):
        for pieces, text in ((changes.before, old), (changes.after, new)):
            if pieces and pieces[-1][1] == (old != new):
                pieces[-1] = (pieces[-1][0] + text, old != new)
            elif text:
                pieces.append((text, old != new))
    return changes


def _aligned(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Clauses first, and then the characters of those that differ."""
    olds, news, room = CLAUSE.findall(before), CLAUSE.findall(after), MOST_PAIRS
    for _kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, olds, news).get_opcodes():
        old, new = "".join(olds[old_start:old_end]), "".join(news[new_start:new_end])
        old_at = new_at = 0
        if old != new and len(old) * len(new) <= room:
            room -= len(old) * len(new)
            for a, b, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
                if size > 2:  # Any two sentences share a particle or two.
                    yield old[old_at:a], new[new_at:b]
                    yield old[a : a + size], new[b : b + size]
                    old_at, new_at = a + size, b + size
        yield old[old_at:], new[new_at:]
