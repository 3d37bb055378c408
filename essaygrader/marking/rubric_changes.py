"""Changing what essays are marked on. Marks follow the change, and come back as they were if it is taken back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from essaygrader.accounts.models import User
from essaygrader.exams.authoring import outdate_readers_of_others
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis, Scores, stored
from essaygrader.exams.scheme import Scheme
from essaygrader.exams.signals import outdate
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import allocate, vacate
from essaygrader.marking.marks import fitting, is_complete, on_record, save_seats
from essaygrader.marking.models import Assignment, Decision, ShelvedMark
from essaygrader.marking.shelf import reopen, shelve


def change_rubric(exam: Exam, prompt: Prompt | None, axes: Sequence[Axis] | None, actor: User) -> None:
    """New axes for an exam, or for one prompt. A prompt that is given no axes goes back to the exam's."""
    with changing(exam.pk) as exam:
        prompts = exam.prompts.filter(pk=prompt.pk) if prompt else exam.prompts.all()
        old = (prompts.get().own_rubric if prompt else None) or exam.rubric
        new = stored(axes) if axes else exam.rubric
        if old != new:
            _record(prompt or exam, exam, actor, Action.RUBRIC_CHANGED, old, new)
        with _refitting(prompts, actor):
            if prompt:
                prompts.update(own_rubric=new if axes else None)
            else:
                Exam.objects.filter(pk=exam.pk).update(rubric=new)


def change_scheme(prompt: Prompt, scheme: Mapping[str, Any], actor: User) -> None:
    """`scheme` is as `Scheme.read` takes it. Its statements become the key points that the machine looks for."""
    with changing(prompt.exam_id) as exam:
        prompts = exam.prompts.filter(pk=prompt.pk)
        old = prompts.get()
        if old.own_scheme != scheme:
            _record(prompt, exam, actor, Action.SCHEME_CHANGED, old.own_scheme, scheme)
            statements = [each.description for each in Scheme.read(scheme).key_points]
            with _refitting(prompts, actor):
                prompts.update(own_scheme=scheme, key_points=statements or old.key_points)
            if statements not in ([], old.key_points):
                outdate_readers_of_others(exam)


def _record(subject: object, exam: Exam, actor: User, action: Action, before: object, after: object) -> None:
    Event.objects.create(exam_id=exam.pk, actor=actor, action=action, subject=str(subject), before=before, after=after)


@contextmanager
def _refitting(prompts: QuerySet[Prompt], actor: User) -> Iterator[None]:
    fresh = Prompt.objects.filter(pk__in=prompts).select_related("exam")
    before = fresh.in_bulk()
    yield
    for prompt in fresh.all():
        old = before[prompt.pk]
        if _scales(old) != _scales(prompt):
            Event.objects.bulk_create(_refit_marks(old, prompt, actor) + _refit_decisions(old, prompt, actor))
            Assignment.objects.filter(essay__prompt=prompt, essay__decision__scores__isnull=False).untouched().delete()
            allocate(prompt)
        if _as_machine_sees(old) != _as_machine_sees(prompt):
            outdate([prompt])


def _scales(prompt: Prompt) -> dict[str, range]:
    return {axis.key: axis.scale for axis in prompt.axes}


def _as_machine_sees(prompt: Prompt) -> tuple[object, ...]:
    axes = {axis.key: (axis.scale, axis.follows) for axis in prompt.rubric_axes}
    return axes, prompt.key_points, [(each.key, each.wordings) for each in prompt.scheme.key_points]


def _refit_marks(old: Prompt, prompt: Prompt, actor: User) -> list[Event]:
    """Each mark that the change touches is worked out afresh from its shelved copy."""
    axes, seats = prompt.axes, Assignment.objects.filter(essay__prompt=prompt)
    shelve([each for each in seats.confirmed() if _refitted(axes, each.scores) != each.scores], may_return=True)
    present = set(prompt.exam.raters.available().values_list("user", flat=True))
    shelved = ShelvedMark.objects.filter(essay__prompt=prompt, may_return=True).select_related("essay__student")
    seated = {(each.essay_id, each.rater_id): each for each in seats}
    altered: list[Assignment] = []
    vacated: list[Assignment] = []
    events, whole = [], []
    # Those who still have their seats go first, so that no one else is given one of them.
    for copy in sorted(shelved, key=lambda copy: (copy.essay_id, copy.rater_id) not in seated):
        given, seat = copy.mark["scores"], seated.get((copy.essay_id, copy.rater_id))
        scores, counted = _refitted(axes, given), seat.scores if seat else None
        if scores == counted or not (seat := seat or _former_seat(copy, altered, actor)):
            continue
        if scores is None:
            reopen(seat, settled=given)
        else:
            _reinstate(seat, copy, scores, axes)
        (vacated if scores is None and seat.rater_id not in present else altered).append(seat)
        whole += [copy.pk] * (scores == given)
        copy.essay.prompt = prompt
        events.append(_refit_event(copy, old, copy.mark["rater_name"], counted, given, actor))
    Assignment.objects.filter(pk__in=[each.pk for each in vacated]).delete()
    save_seats(altered)
    ShelvedMark.objects.filter(pk__in=whole).delete()
    return events


def _refitted(axes: Sequence[Axis], given: Scores) -> Scores | None:
    """What counts of these scores: nothing, unless every axis has one."""
    return fitting(axes, given) if is_complete(axes, given) else None


def _former_seat(copy: ShelvedMark, returning: Sequence[Assignment], actor: User) -> Assignment | None:
    """The seat of a rater who has left, unless someone else has confirmed a mark in it since."""
    number = copy.mark["seat"]
    holder = Assignment.objects.filter(essay=copy.essay_id, seat=number)
    if holder.confirmed().exists() or any((each.essay_id, each.seat) == (copy.essay_id, number) for each in returning):
        return None
    vacate(holder, actor)
    return Assignment(essay_id=copy.essay_id, rater_id=copy.rater_id, seat=number)


def _reinstate(seat: Assignment, copy: ShelvedMark, scores: Scores, axes: Sequence[Axis]) -> None:
    if seat.scores is None:
        for name, value in copy.mark.items():
            setattr(seat, name, seat.seat if name == "seat" else value)
    seat.scores = scores
    if seat.draft and seat.work | {"scores": fitting(axes, seat.work["scores"])} == seat.confirmed_work:
        seat.draft = None
    seat.revision += 1


def _refit_decisions(old: Prompt, prompt: Prompt, actor: User) -> list[Event]:
    decisions = list(Decision.objects.filter(essay__prompt=prompt).select_related("essay__student"))
    events = []
    for each in decisions:
        given, counted = each.draft or each.scores or {}, each.scores
        each.scores = _refitted(prompt.axes, given)
        each.draft = None if each.scores == given else given
        if each.scores != counted:
            each.essay.prompt = prompt
            events.append(_refit_event(each, old, each.decider_name, counted, given, actor))
    Decision.objects.bulk_update(decisions, ["scores", "draft"], batch_size=200)
    return events


def _refit_event(
    row: ShelvedMark | Decision, old: Prompt, author: str, counted: Scores | None, given: Scores, actor: User
) -> Event:
    axes = row.essay.prompt.axes
    before = on_record(old.axes, counted or fitting(old.axes, given), rater=author, reopened=counted is None)
    after = on_record(axes, fitting(axes, given), rater=author, reopened=not is_complete(axes, given))
    return essay_event(row.essay, actor, Action.MARKS_REFITTED, before, after)
