"""Ticking one key point for many essays at once (串刺し), and which ticks are worth learning from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.marking.marks import NewMark, confirm_marks, fitting, is_complete
from essaygrader.marking.models import Assignment, Decision
from essaygrader.marking.piles import pile

SCREENFUL = 10
"""One essay for each digit."""


class Shown(NamedTuple):
    """A seat as its rater saw it."""

    token: UUID
    revision: int
    essay_revision: int

    @classmethod
    def of(cls, seat: Assignment) -> "Shown":
        return cls(seat.token, seat.revision, seat.essay.revision)


def seats_of(rater: User, prompt: Prompt, only: Iterable[Shown] | None = None) -> list[Assignment]:
    """In the rater's own random order."""
    theirs = pile(rater, prompt).select_related("essay__student").order_by("token")
    seats = list(theirs if only is None else theirs.filter(token__in=[each.token for each in only]))
    for seat in seats:
        seat.essay.prompt = prompt
    return seats


def settled_ticks(seat: Assignment, prompt: Prompt, essay_revision: int) -> Scores:
    """Those of a confirmed mark, or those of a draft that were settled one key point at a time, on this text."""
    ticks = fitting(prompt.scheme.key_points, seat.scores or seat.work["scores"])
    return (
        ticks if seat.scores else {key: tick for key, tick in ticks.items() if seat.settled.get(key) == essay_revision}
    )


def ticked_on_earlier_text(seat: Assignment) -> set[str]:
    """The keys of a draft's ticks that were settled before the text was corrected or replaced."""
    return set() if seat.scores else {key for key, text in seat.settled.items() if text < seat.essay.revision}


def settle(prompt: Prompt, key: str, ticks: Mapping[Shown, int], rater: User) -> int:
    """Store one key point's ticks, and say how many were left out because their essays had changed meanwhile.

    A tick goes into the rater's draft. Where there is a confirmed mark and no other change to it, it amends the mark.
    """
    with changing(prompt.exam_id):
        prompt = still_there(Prompt.objects.select_related("exam"), pk=prompt.pk)
        seats: list[tuple[Assignment, dict[str, Any]]] = [
            (seat, seat.work | {"scores": fitting(prompt.axes, seat.work["scores"]) | {key: tick}})
            for seat in seats_of(rater, prompt, only=ticks)
            if (tick := ticks.get(Shown.of(seat))) is not None and fitting(prompt.scheme.key_points, {key: tick})
        ]
        amended, drafted = [], []
        for seat, work in seats:
            if seat.scores and not (seat.draft or seat.is_held):
                amended += [NewMark(seat, **work)] * (work != seat.confirmed_work)
            else:
                seat.draft = None if work == seat.confirmed_work else work
                seat.settled[key] = seat.essay.revision
                seat.revision += 1
                drafted.append(seat)
        Assignment.objects.bulk_update(drafted, ["draft", "settled", "revision"])
        confirm_marks(prompt, amended, rater)
        prompt_changed.send(Prompt, prompt=prompt, marks=True)
    return len(ticks) - len(seats)


def ready_to_confirm(seats: Sequence[Assignment], prompt: Prompt) -> list[Assignment]:
    """The drafts in which every key point is settled, and nothing else is lacking."""
    return [
        seat
        for seat in seats
        if not (seat.scores or seat.is_held)
        and len(settled_ticks(seat, prompt, seat.essay.revision)) == len(prompt.scheme.key_points)
        and is_complete(prompt.axes, seat.work["scores"])
    ]


def confirm_ticked(prompt: Prompt, rater: User) -> int:
    with changing(prompt.exam_id):
        prompt = still_there(Prompt.objects.select_related("exam"), pk=prompt.pk)
        seats = ready_to_confirm(seats_of(rater, prompt), prompt)
        marks = [
            NewMark(seat, **seat.work)._replace(scores=fitting(prompt.axes, seat.work["scores"])) for seat in seats
        ]
        confirm_marks(prompt, marks, rater)
    return len(marks)


def ticks_to_learn(prompt: Prompt) -> dict[int, list[int | None]]:
    """By essay id, people's tick for each key point, or None. A decision overrides, and raters who differ give none."""
    keys = [point.key for point in prompt.scheme.key_points]
    counting = Assignment.objects.filter(essay__prompt=prompt).exclude(essay__calibration__is_in_use=True)
    seats = counting.select_related("essay").defer("essay__text")
    given = [(seat, settled_ticks(seat, prompt, seat.essay.revision)) for seat in seats]
    current = [(seat, ticks) for seat, ticks in given if not seat.scores or seat.essay_revision == seat.essay.revision]
    found: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for (seat, _ticks), telling in zip(
        current, telling_ticks([(s.rater_id, t, s.offered) for s, t in current]), strict=True
    ):
        for key, tick in telling.items():
            found[seat.essay_id][key].add(tick)
    decisions = Decision.objects.filter(essay__prompt=prompt, scores__isnull=False, essay_revision=F("essay__revision"))
    for essay_id, scores in decisions.filter(is_credit=False).values_list("essay", "scores"):
        found[essay_id] = {key: {tick} for key, tick in (scores or {}).items()}
    return {
        essay_id: [min(each) if len(each := by_key.get(key, set())) == 1 else None for key in keys]
        for essay_id, by_key in found.items()
    }


def telling_ticks(given: Sequence[tuple[int, Scores, Scores]]) -> list[Scores]:
    """Of each rater's id, settled ticks and the machine's that were filled in for them, the ticks that tell something.

    A machine's tick that was merely accepted may be only its own guess coming back. Such ticks count only on a key
    point where the rater has corrected it too, and so is known to check. Corrections alone would teach it that it is
    always wrong.
    """
    checked = {
        (rater, key) for rater, ticks, offered in given for key in ticks if offered.get(key, ticks[key]) != ticks[key]
    }
    return [
        {key: tick for key, tick in ticks.items() if key not in offered or (rater, key) in checked}
        for rater, ticks, offered in given
    ]
