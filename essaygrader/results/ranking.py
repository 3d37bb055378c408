"""Ranked lists, for the whole exam or for each group that a column of the roster makes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from django.utils.translation import gettext

from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.ordering import natural
from essaygrader.marking.outcomes import Status
from essaygrader.results.figures import figure
from essaygrader.results.rows import EssayRow, StudentRecord, seat_names
from essaygrader.term.grades import State, TermGrade, students_of, term_of

MOST_BANDS = 20


@dataclass
class Place:
    record: StudentRecord
    points: list[float | None]
    """For each prompt."""
    total: float | None
    rank: int | None = None
    is_tied: bool = False

    @property
    def awaits_reading(self) -> bool:
        return any(row.outcome and row.outcome.awaits_further_reading for row in self.record.rows)

    @property
    def can_be_referred(self) -> bool:
        return any(row.outcome and row.outcome.can_be_referred for row in self.record.rows)

    @property
    def has_decision(self) -> bool:
        """So the total need not be the mean of the raters'."""
        return any(row.outcome and row.outcome.decided for row in self.record.rows)

    @property
    def obstacle(self) -> Status | State | None:
        """Why there is no total."""
        return next((row.status for row, has in zip(self.record.rows, self.points, strict=True) if has is None), None)

    def total_by(self, seat: int) -> float | None:
        """As rater 1, 2 and so on gave it. There is none unless that seat's mark is in for every marked essay."""
        return _total(_by_seat(row, seat) for row in self.record.rows) if self.total is not None else None

    @property
    def span(self) -> tuple[float, float]:
        """The total if each essay's strictest rater is believed, and its most lenient. A decision is not in doubt."""
        views = [_views(row) for row in self.record.rows]
        return as_printed(sum(map(min, views))), as_printed(sum(map(max, views)))


@dataclass
class TermPlace(Place):
    """In a class, the total is the gradebook's term grade, once nothing of it is pending."""

    grade: TermGrade = field(kw_only=True)

    @classmethod
    def of(cls, record: StudentRecord, grade: TermGrade) -> "TermPlace":
        total = None if grade.grade is None or grade.pending else as_printed(grade.grade)
        return cls(record, [week.points for week in grade.weeks], total, grade=grade)

    @property
    def obstacle(self) -> State | None:
        return next((week.state for week in self.grade.pending or self.grade.weeks if self.total is None), None)

    @property
    def span(self) -> tuple[float, float]:
        return self.total or 0, self.total or 0


class Totals(NamedTuple):
    """What an exam's students are ranked by."""

    places: list[Place]
    full: float
    heading: str
    seats: dict[int, str]
    """Those that have a total of their own, by name."""


class Band(NamedTuple):
    low: float
    high: float
    """Not included, except in the top band."""
    students: int


@dataclass
class Ranking:
    group: str
    places: list[Place]
    """From the top. Those without a total come last."""

    @property
    def totals(self) -> list[float]:
        return [place.total for place in self.places if place.total is not None]

    @property
    def unfinished(self) -> int:
        """Those who sat the exam, and whose total is still to come or may yet change."""
        sat = [place for place in self.places if place.record.student.attended]
        return sum(place.total is None or place.awaits_reading for place in sat)

    @property
    def summary(self) -> dict[str, float]:
        totals = self.totals
        return {"mean": fmean(totals), "median": median(totals), "high": totals[0], "low": totals[-1]} if totals else {}

    def bands(self, full: float) -> list[Band]:
        """How the totals are spread from 0 to full marks, in bands of a round width."""
        width = next(step * 10**n for n in range(9) for step in (1, 2, 5) if step * 10**n * MOST_BANDS >= full)
        count = max(1, math.ceil(full / width))
        found = Counter(min(int(total // width), count - 1) for total in self.totals)
        return [Band(n * width, min((n + 1) * width, full), found[n]) for n in range(count)]


def totals_of(exam: Exam, prompts: Sequence[Prompt], records: Sequence[StudentRecord]) -> Totals:
    rows = [row for record in records for row in record.rows]
    if exam.is_weekly:
        term = term_of(exam, prompts, students_of(exam), [row.outcome for row in rows if row.outcome])
        grades = {grade.student.pk: grade for grade in term.grades}
        places: list[Place] = [TermPlace.of(record, grades[record.student.id]) for record in records]
        return Totals(places, term.full, gettext("Term grade"), {})
    full = sum(prompt.full_points for prompt in prompts)
    return Totals(list(map(_place_of, records)), full, gettext("Total"), seat_names(prompts, rows))


def _place_of(record: StudentRecord) -> Place:
    points = [_standing_points(row) for row in record.rows]
    return Place(record, points, _total(points))


def rankings(places: Iterable[Place], column: str = "") -> list[Ranking]:
    """One for each value of the roster's column, or without a column one for everyone."""
    groups = defaultdict(list)
    for place in places:
        groups[place.record.student.details.get(column, "")].append(place)
    return [Ranking(name, ranked(groups[name])) for name in sorted(groups, key=lambda name: (not name, natural(name)))]


def ranked(places: Sequence[Place]) -> list[Place]:
    """Equal totals share a rank, and the next is skipped: 1, 2, 2, 4. They keep the order that they came in."""
    ordered = sorted(places, key=lambda place: math.inf if place.total is None else -place.total)
    sharing = Counter(place.total for place in ordered)
    first_at: dict[float, int] = {}
    for position, place in enumerate(ordered, 1):
        if place.total is not None:
            place.rank, place.is_tied = first_at.setdefault(place.total, position), sharing[place.total] > 1
    return ordered


def as_printed(points: float) -> float:
    """Ties and lines go by the figure in the table, so that a total shown as 50.67 is never below a line at 50.67."""
    return float(figure(points))


def _standing_points(row: EssayRow) -> float | None:
    """Someone who is sent to a further reading keeps their place until it is given, or the line would move."""
    return fmean(_views(row)) if row.outcome and row.outcome.awaits_further_reading else row.points


def _views(row: EssayRow) -> list[float]:
    outcome = row.outcome
    if outcome and outcome.marks and not outcome.decided:
        return [outcome.points_by(mark) for mark in outcome.marks]
    return [row.points or 0]


def _by_seat(row: EssayRow, seat: int) -> float | None:
    if row.outcome and row.outcome.is_settled and not row.outcome.marks:
        return row.points  # It is blank, or the team agreed on it, which is every rater's word.
    mark = row.outcome and row.outcome.mark(seat)
    return row.outcome.points_by(mark) if row.outcome and mark else None


def _total(points: Iterable[float | None]) -> float | None:
    parts = list(points)
    return None if None in parts or not parts else as_printed(sum(filter(None, parts)))
