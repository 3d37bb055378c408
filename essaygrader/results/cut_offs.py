"""The line that a committee draws through a ranked list, and who stands close to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from essaygrader.accounts.models import User
from essaygrader.exams.locking import holding
from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from essaygrader.results.models import CutOff
from essaygrader.results.ranking import Place, Ranking, as_printed

SETTINGS = ("by", "value", "margin")


class Borderline(NamedTuple):
    place: Place
    is_above: bool
    is_near: bool
    hangs_on_rater: bool
    """With everyone else's total as it is, believing another of their raters would put them on the other side."""


@dataclass
class Line:
    ranking: Ranking
    cut_off: CutOff
    points: float
    """The lowest total that is above the line."""
    above: int

    @property
    def splits_a_tie(self) -> bool:
        return self.cut_off.by == CutOff.By.RANK and self.above > self.cut_off.value

    @cached_property
    def borderline(self) -> list[Borderline]:
        totals, cut_off, points = self.ranking.totals, self.cut_off, self.points
        by_rank, found = cut_off.by == CutOff.By.RANK, []
        for index, (place, total) in enumerate(zip(self.ranking.places, totals, strict=False)):
            needed = _to_be_among(int(cut_off.value), totals, index) if by_rank else points
            lowest, highest = place.span
            is_near, hangs = as_printed(abs(total - points)) <= cut_off.margin, lowest < needed <= highest
            if is_near or hangs or place.awaits_reading:
                found.append(Borderline(place, total >= points, is_near, hangs))
        return found


def draw(ranking: Ranking, cut_off: CutOff) -> Line | None:
    """A total that equals the line is above it, so everyone who is tied for the last place is in."""
    totals, by_rank = ranking.totals, cut_off.by == CutOff.By.RANK
    if not totals:
        return None
    points = totals[min(int(cut_off.value), len(totals)) - 1] if by_rank else cut_off.value
    return Line(ranking, cut_off, points, sum(total >= points for total in totals))


def _to_be_among(places: int, totals: list[float], index: int) -> float:
    """The total that one student needs, which is that of the last of the others to get a place."""
    last = places if index < places else places - 1
    return totals[last] if last < len(totals) else 0


def set_cut_off(exam: Exam, column: str, group: str, settings: dict[str, Any] | None, actor: User) -> None:
    """None takes it away. It changes no mark, so a locked exam can have one."""
    with holding(exam.pk):
        stored = exam.cut_offs.filter(column=column, group=group)
        before = stored.values(*SETTINGS).first()
        if before == settings:
            return
        stored.delete()
        if settings:
            exam.cut_offs.create(column=column, group=group, **settings)
        subject = f"{column} {group}".strip() or exam.title
        Event.objects.create(
            exam_id=exam.pk, actor=actor, action=Action.CUT_OFF_CHANGED, subject=subject, before=before, after=settings
        )
