"""Recording raters' marks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Assignment, MarkRevision, ShelvedMark
from essaygrader.marking.outcomes import Mark
from essaygrader.marking.points import departures
from essaygrader.marking.sightings import Seen


class NewMark(NamedTuple):
    assignment: Assignment
    """With its essay and student loaded. It need not be saved yet."""
    scores: Scores
    comment: str = ""
    feedback: str = ""
    remarks: Sequence[Mapping[str, Any]] = ()


def fitting(axes: Sequence[Axis], scores: Mapping[str, int]) -> Scores:
    """Those of the scores that have a place on these axes."""
    return {axis.key: scores[axis.key] for axis in axes if scores.get(axis.key) in axis.scale}


def is_complete(axes: Sequence[Axis], scores: Mapping[str, int]) -> bool:
    return all(scores.get(axis.key) in axis.scale for axis in axes if axis.is_required)


def require_complete(axes: Sequence[Axis], scores: Scores) -> None:
    if not is_complete(axes, scores) or fitting(axes, scores) != scores:
        raise ValueError("The scores do not fit the rubric.")


def on_record(axes: Sequence[Axis], scores: Scores, **more: Any) -> dict[str, Any]:
    """Marks as the history keeps them: under the axes' names of the day, in order."""
    named = [[axis.name, axis.written(scores[axis.key])] for axis in axes if axis.key in scores]
    return {"scores": named, **{name: value for name, value in more.items() if value}}


def save_seats(assignments: Sequence[Assignment]) -> None:
    fields = [
        *(name for name in Mark._fields if name not in ("seat", "rater_id")),
        "draft",
        "settled",
        "is_held",
        "revision",
    ]
    Assignment.objects.bulk_create(assignments, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def confirm_marks(prompt: Prompt, marks: Sequence[NewMark], actor: User) -> None:
    """Make these the raters' marks, and keep each change as a revision and in the history."""
    with changing(prompt.exam_id):
        store_marks(Prompt.objects.select_related("exam").get(pk=prompt.pk), marks, actor)


def store_marks(prompt: Prompt, marks: Sequence[NewMark], actor: User) -> None:
    """The same, for a caller inside `changing` who has fetched the prompt there."""
    seats = [mark.assignment for mark in marks]
    raters = User.objects.in_bulk({seat.rater_id for seat in seats} - {actor.pk}) | {actor.pk: actor}
    seen, shelved = Seen(prompt, raters), _take_off_shelf(prompt, seats)
    revisions, events = [], []
    for seat, scores, comment, feedback, remarks in marks:
        essay, earlier = seat.essay, seat.scores and seat.confirmed_work
        essay.prompt = prompt
        scores = departures(scores, essay.presets)
        require_complete(prompt.axes, scores)
        if scores != (seat.scores or shelved.get((seat.essay_id, seat.rater_id))):
            seat.assisted |= (seat.rater_id, essay.pk) in seen.machine
            seat.saw_marks |= (seat.rater_id, essay.pk) in seen.marks
        seat.scores, seat.comment, seat.feedback, seat.remarks = scores, comment, feedback, list(remarks)
        if (work := seat.confirmed_work) != earlier:
            seat.rater_name = str(raters[seat.rater_id])
            facts: dict[str, Any] = {"assisted": seat.assisted, "saw_marks": seat.saw_marks}
            revisions.append(MarkRevision(essay=essay, rater_id=seat.rater_id, **work, **facts))
            on_behalf_of = "" if seat.rater_id == actor.pk else seat.rater_name
            before = earlier and on_record(prompt.axes, **earlier)
            after = on_record(prompt.axes, **work, rater=on_behalf_of, **facts)
            events.append(essay_event(essay, actor, Action.RATED, before, after))
        seat.essay_revision, seat.draft, seat.is_held = essay.revision, None, False
        seat.revision += 1
    save_seats(seats)
    MarkRevision.objects.bulk_create(revisions)
    Event.objects.bulk_create(events)
    if any(seat.seat == 2 for seat in seats):
        seat_first_readers_first(prompt)
    if revisions:
        prompt_changed.send(Prompt, prompt=prompt, marks=True)


def seat_first_readers_first(prompt: Prompt) -> None:
    """Where one reading may be enough, whoever marks first is rater 1, whichever seat they were given."""
    if prompt.exam.raters_per_essay > 1 and not prompt.exam.machine_reads_second:
        return
    seats = Assignment.objects.filter(essay__prompt=prompt)
    only_second = seats.confirmed().filter(seat=2).exclude(essay__in=seats.confirmed().filter(seat=1).values("essay"))
    if essays := list(only_second.values_list("essay", flat=True)):
        swapped = Assignment.objects.filter(essay__in=essays)
        swapped.filter(seat__lte=2).update(seat=F("seat") + 1000)  # No two may share a seat, even for a moment.
        swapped.filter(seat__gt=1000).update(seat=1003 - F("seat"))


def _take_off_shelf(prompt: Prompt, seats: Sequence[Assignment]) -> dict[tuple[int, int], Scores]:
    """The scores of the shelved marks that these raters now replace, by essay and rater."""
    pairs = {(seat.essay_id, seat.rater_id) for seat in seats}
    rows = ShelvedMark.objects.filter(essay__in={essay for essay, _rater in pairs})
    found = [row for row in rows if (row.essay_id, row.rater_id) in pairs]
    if found:
        ShelvedMark.objects.filter(pk__in=[row.pk for row in found]).delete()
    return {(row.essay_id, row.rater_id): fitting(prompt.axes, row.mark["scores"]) for row in found}
