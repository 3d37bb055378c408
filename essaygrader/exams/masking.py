"""Taking students' names and ids out of what they wrote: some sign their essays, or name a classmate."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from scoring.text.characters import normalise, origins

MASK = "***"
# Anything shorter is more often an ordinary word or number, unless it is the writer's own name.
SHORTEST_NAME = 3
SHORTEST_ID = 4


class Named(Protocol):
    @property
    def code(self) -> str: ...

    @property
    def name(self) -> str: ...


class Writer(NamedTuple):
    code: str
    name: str


class Masker:
    """For one exam's students. The time that a text takes does not grow with their number."""

    def __init__(self, students: Iterable[Named], keeps_length: bool = False) -> None:
        self._keeps_length = keeps_length
        self._secrets = set()
        for student in students:
            self._secrets |= {name for name in _name_forms(student.name) if len(name) >= SHORTEST_NAME}
            self._secrets |= {code for code in [_squeezed(student.code)] if len(code) >= SHORTEST_ID}
        self._lengths = defaultdict(set)
        for secret in self._secrets:
            self._lengths[secret[:2]].add(len(secret))
        initials = "".join({re.escape(secret[0]) for secret in self._secrets})
        self._initial = re.compile(f"[\0{initials}]")

    def mask(self, text: str, *writers: Named) -> str:
        squeezed = _squeezed(text)
        starts = (match.start() for match in self._initial.finditer(squeezed))
        found = {squeezed[at : at + size] for at in starts for size in self._lengths.get(squeezed[at : at + 2], ())}
        found &= self._secrets
        found |= {name for each in writers for name in _name_forms(each.name) if len(name) > 1 and name in squeezed}
        return _replace(text, found, self._keeps_length) if found else text


def _squeezed(text: str) -> str:
    return "".join(normalise(text).lower().split())


def _name_forms(name: str) -> set[str]:
    """Family name first, and last."""
    parts = name.replace(",", " ").split()
    return {_squeezed("".join(order)) for order in (parts, parts[::-1])}


def _replace(text: str, secrets: set[str], keeps_length: bool) -> str:
    plain = normalise(text)
    starts, ends = origins(text, plain)
    pattern = "|".join(map(_pattern, sorted(secrets, key=len, reverse=True)))
    pieces, position = [], 0
    for match in re.finditer(pattern, plain, re.IGNORECASE):
        start, end = max(position, starts[match.start()]), ends[match.end() - 1]
        pieces += [text[position:start], "*" * (end - start) if keeps_length else MASK]
        position = end
    return "".join(pieces) + text[position:]


def _pattern(secret: str) -> str:
    """With any spacing, but not as part of a longer Latin word or number."""
    before = "(?<![a-z0-9])" if secret[0].isascii() else ""
    after = "(?![a-z0-9])" if secret[-1].isascii() else ""
    return before + r"\s*".join(map(re.escape, secret)) + after
