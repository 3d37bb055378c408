"""A marking scheme (採点基準): key points that earn points, and penalties that take them away.

Each is an axis, so a tick or a count is stored, drafted, decided and recorded like any other score.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext

from essaygrader.exams.rubric import Axis, Scores

TOTAL = "total"
"""The key under which a mark's points stand beside its scores. It is worked out, and never stored."""
TICKS = "ticks"
"""What key points and their total follow: the machine's verdicts, where a rubric's axis follows one of its scores."""


class Tick(IntEnum):
    ABSENT = 0
    PARTLY = 1
    STATED = 2


ABOUT_SPELLING = re.compile("誤字|誤記|誤表記|漢字|表記|(?i:spell|wrong char)")
SIGNS = "×△○"


def tick_of_mean(mean: float) -> Tick:
    """Where two raters differ, the point is partly stated."""
    return Tick.STATED if mean == 2 else Tick.PARTLY if mean else Tick.ABSENT


class Rule(StrEnum):
    """What makes a penalty apply by itself."""

    UNDER = "under"
    OVER = "over"
    TERMS = "terms"


@dataclass(frozen=True)
class KeyPoint(Axis):
    """Its score is a Tick, and its description is the statement to look for."""

    low: int = 0
    high: int = 2
    follows: str = TICKS
    points: float = 1
    partial: float | None = None
    """What stating it partly earns. With None, it is stated or it is not."""
    wordings: Sequence[str] = ()
    """Other ways of stating it that the teacher accepts."""

    @cached_property
    def scale(self) -> range:
        return range(0, 3, 2 if self.partial is None else 1)

    def worth(self, score: int) -> float:
        return (0, self.partial or 0, self.points)[score]

    def written(self, score: float) -> str:
        return SIGNS[tick_of_mean(score)]


@dataclass(frozen=True)
class Penalty(Axis):
    """Its score is how many times it applies. A mark holds one only where the rater departs from the preset."""

    is_required: ClassVar[bool] = False

    low: int = 0
    high: int = 99
    amount: float | None = 1
    """For each time. With None, the essay gets no points."""
    cap: float | None = None
    rule: str = ""
    terms: Sequence[str] = ()

    @property
    def most(self) -> int:
        """The count past which nothing more is taken."""
        if self.amount is None or self.rule in (Rule.UNDER, Rule.OVER):
            return 1
        times = len(self.terms) if self.rule else self.high
        return min(times, math.ceil(round(self.cap / self.amount, 6))) if self.cap else times

    @property
    def counts_wrong_characters(self) -> bool:
        """A teacher names it 誤字 or the like. The machine only ever offers a count for it."""
        return not self.rule and bool(ABOUT_SPELLING.search(self.name))

    def cost(self, count: int) -> float:
        return min(count * (self.amount or math.inf), self.cap or math.inf) if count else 0

    def missing_terms(self, text: str | None) -> list[str]:
        written = _folded(text or "")
        return [] if text is None else [term for term in self.terms if _folded(term) not in written]


@dataclass(frozen=True)
class Scheme:
    key_points: Sequence[KeyPoint] = ()
    penalties: Sequence[Penalty] = ()
    uses_rubric: bool = True
    gap: float | None = None
    """The difference between two raters' totals that calls a third reader, if it is not the exam's."""

    def __bool__(self) -> bool:
        return bool(self.key_points or self.penalties)

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Scheme":
        key_points = [
            KeyPoint(**each | {"name": each.get("name") or gettext("Key point %(number)d") % {"number": number}})
            for number, each in enumerate(stored.get("key_points", ()), 1)
            if stored.get("uses_key_points", True)
        ]
        penalties = [Penalty(**each) for each in stored.get("penalties", ())]
        return cls(key_points, penalties, stored.get("uses_rubric", True) or not key_points, stored.get("gap"))

    @property
    def reads_text(self) -> bool:
        return any(penalty.terms for penalty in self.penalties)

    def presets(self, length_fault: str, text: str | None) -> Scores:
        """How many times each penalty applies until a rater says otherwise. No term is missed in an unknown text."""
        return {
            each.key: len(each.missing_terms(text)) if each.terms else int(each.rule == length_fault != "")
            for each in self.penalties
        }


def _folded(text: str) -> str:
    """A term is there whatever its width or case, and even if a line break falls inside it."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
