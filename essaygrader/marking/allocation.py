"""Sharing essays evenly among raters."""

import heapq
import random
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import F
from django.dispatch import receiver

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import ExamLockedError, changing
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.marks import fitting, on_record, seat_first_readers_first
from essaygrader.marking.models import Assignment, AssignmentQuerySet, Rater
from essaygrader.marking.outcomes import raters_needed
from essaygrader.marking.sightings import Seen


@receiver(prompt_changed)
def allocate_new_essays(prompt: Prompt, essays: bool = False, **kwargs: Any) -> None:
    if essays:
        allocate(prompt)


def allocate(prompt: Prompt, most: int | None = None) -> int:
    """Give every empty seat to whoever has the fewest of this prompt's essays. A decided essay needs no one.

    During a calibration, its papers go to every rater, and the other essays wait.

    Someone who has seen an essay's marks gets it only if no one else can.
    It says how many essays it gave raters to, and stops at `most`.
    """
    with changing(prompt.exam_id) as exam:
        Assignment.objects.filter(essay__prompt=prompt, essay__characters=0).unconfirmed().filter(
            draft__isnull=True
        ).delete()
        prompt.exam = exam
        seat_first_readers_first(prompt)
        raters = list(exam.raters.available().order_by("user").values_list("user", flat=True))
        seen = Seen(prompt, raters).marks
        seated: dict[int, dict[int, int]] = defaultdict(dict)
        load: Counter[int] = Counter()
        for essay, seat, rater in Assignment.objects.filter(essay__prompt=prompt).values_list("essay", "seat", "rater"):
            seated[essay][seat] = rater
            load[rater] += 1
        undecided = prompt.essays.written().filter(decision__scores__isnull=True)
        if exam.is_calibrating:
            undecided = undecided.filter(calibration__is_in_use=True)
        essays = list(undecided.order_by("pk").values_list("pk", "second_reading__is_needed"))
        # Half-seated essays leave the least choice, so they go first.
        essays.sort(key=lambda essay: -len(seated[essay[0]]))
        # Ties fall at random, so that everyone is paired with everyone, but as they did in the change's preview.
        draw = random.Random(f"{prompt.pk} {load.total()}")
        new, served = [], 0
        for essay, second_needed in essays:
            if served == most:
                break
            taken = seated[essay]
            free = [rater for rater in raters if rater not in taken.values()]
            wanted = len(taken) + len(free) if exam.is_calibrating else raters_needed(exam, second_needed)
            empty = [seat for seat in range(1, wanted + 1) if seat not in taken][: max(0, wanted - len(taken))]
            ranks = {rater: ((rater, essay) in seen, load[rater], draw.random()) for rater in free if empty}
            chosen = heapq.nsmallest(len(empty), ranks, key=ranks.__getitem__)
            load.update(chosen)
            served += bool(chosen)
            pairs = zip(empty, sorted(chosen), strict=False)
            new += [Assignment(essay_id=essay, seat=seat, rater_id=rater) for seat, rater in pairs]
        Assignment.objects.bulk_create(new)
    return served


def reallocate(exam: Exam) -> None:
    """Share out afresh whatever no one has opened yet."""
    with changing(exam.pk):
        Assignment.objects.filter(essay__prompt__exam=exam).untouched().delete()
        for prompt in exam.prompts.all():
            allocate(prompt)


def add_rater(
    exam: Exam, user: User, actor: User, *, marks_essays: bool = True, settles_disputes: bool = False
) -> None:
    """Give someone these duties, besides any that they have."""
    with changing(exam.pk):
        old = exam.raters.filter(user=user).first() or Rater(marks_essays=False)
        set_duties(exam, user, actor, marks_essays or old.marks_essays, settles_disputes or old.settles_disputes)


def remove_rater(exam: Exam, user: User, actor: User) -> None:
    set_duties(exam, user, actor, marks_essays=False, settles_disputes=False)


def set_duties(exam: Exam, user: User, actor: User, marks_essays: bool, settles_disputes: bool) -> None:
    """Someone who stops marking leaves their confirmed marks behind, and the rest is shared among the others."""
    with changing(exam.pk):
        rater = exam.raters.filter(user=user)
        before = rater.values("marks_essays", "settles_disputes").first()
        duties = {"marks_essays": marks_essays, "settles_disputes": settles_disputes}
        after = duties if marks_essays or settles_disputes else None
        if before == after:
            return
        if after:
            Rater.objects.update_or_create(exam=exam, user=user, defaults=duties)
        else:
            rater.delete()
        action = Action.RATER_CHANGED if before and after else Action.RATER_ADDED if after else Action.RATER_REMOVED
        Event.objects.create(exam_id=exam.pk, actor=actor, action=action, subject=str(user), before=before, after=after)
        if marks_essays == bool(before and before["marks_essays"]):
            return
        if not marks_essays:
            theirs = Assignment.objects.filter(essay__prompt__exam=exam, rater=user)
            vacate(theirs.unconfirmed(), actor)
            let_marks_stand(theirs, actor)
        reallocate(exam)


class Handover(NamedTuple):
    moved: int
    """To the rater who was named."""
    passed_on: int
    """To others, because that rater has the essay's other seat."""
    stayed: int
    """With the giver, because no one else can take them."""


def reassign(
    exam: Exam, actor: User, giver: User, taker: User, prompt: Prompt | None = None, most: int | None = None
) -> Handover:
    """Hand over essays that one rater has not confirmed, unopened ones first."""
    with changing(exam.pk):
        seats = Assignment.objects.filter(essay__prompt__in=[prompt] if prompt else exam.prompts.all())
        undecided = seats.written().filter(essay__decision__scores__isnull=True).unconfirmed()
        theirs = undecided.filter(rater=giver).order_by(F("opened_at").asc(nulls_first=True), "token")
        seated = set(seats.values_list("essay", "rater"))
        wanted = sorted(theirs, key=lambda seat: (seat.essay_id, taker.pk) in seated)[:most]
        raters = exam.raters.available().order_by("user").values_list("user", flat=True)
        load = Counter(undecided.values_list("rater", flat=True))
        moves = {}
        for seat in wanted:
            if free := [rater for rater in raters if (seat.essay_id, rater) not in seated]:
                moves[seat] = taker.pk if taker.pk in free else min(free, key=load.__getitem__)
                load[moves[seat]] += 1
        vacate(Assignment.objects.filter(pk__in=[seat.pk for seat in moves]), actor)
        # A revision above 0 keeps the next sharing out from undoing the teacher's choice.
        Assignment.objects.bulk_create(
            Assignment(essay_id=seat.essay_id, seat=seat.seat, rater_id=rater, revision=1)
            for seat, rater in moves.items()
        )
        counts = Counter(moves.values())
        for pk, user in User.objects.in_bulk(counts).items():
            Event.objects.create(
                exam_id=exam.pk, actor=actor, action=Action.REASSIGNED, subject=f"{giver} → {user}", after=counts[pk]
            )
    return Handover(counts[taker.pk], len(moves) - counts[taker.pk], len(wanted) - len(moves))


def vacate(assignments: AssignmentQuerySet, actor: User) -> None:
    """Empty these unconfirmed seats."""
    record_drafts(assignments, actor)
    assignments.delete()


def let_marks_stand(assignments: AssignmentQuerySet, actor: User) -> None:
    """Drop the holds on confirmed marks, and the changes to them that can no longer be confirmed."""
    reconsidered = assignments.confirmed().to_do()
    record_drafts(reconsidered, actor)
    reconsidered.update(draft=None, is_held=False, revision=F("revision") + 1)


def record_drafts(assignments: AssignmentQuerySet, actor: User) -> None:
    """Keep in the history whatever was typed into these seats and not confirmed."""
    begun = assignments.filter(draft__isnull=False).select_related("essay__prompt__exam", "essay__student", "rater")
    events = []
    for each in begun:
        axes = each.essay.prompt.axes
        typed = on_record(axes, **each.work | {"scores": fitting(axes, each.work["scores"])}, rater=str(each.rater))
        events.append(essay_event(each.essay, actor, Action.DRAFT_SET_ASIDE, before=typed))
    Event.objects.bulk_create(events)


def reallocate_exams_of(rater: User) -> None:
    """For when they can no longer log in, or can again."""
    for exam in Exam.objects.filter(raters__user=rater):
        with suppress(ExamLockedError):
            reallocate(exam)
