"""Sharing essays evenly among raters."""

import heapq
import random
from collections import Counter, defaultdict
from typing import Any

from django.dispatch import receiver

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Assignment, Rater
from essaygrader.marking.outcomes import raters_needed


@receiver(prompt_changed)
def allocate_new_essays(prompt: Prompt, essays: bool = False, **kwargs: Any) -> None:
    if essays:
        allocate(prompt)


def allocate(prompt: Prompt) -> None:
    """Give every empty seat to whoever has the fewest of this prompt's essays."""
    with changing(prompt.exam_id) as exam:
        Assignment.objects.filter(essay__prompt=prompt, essay__characters=0).untouched().delete()
        raters = list(exam.raters.filter(marks_essays=True, user__is_active=True).values_list("user", flat=True))
        seated: dict[int, dict[int, int]] = defaultdict(dict)
        load: Counter[int] = Counter()
        for essay, seat, rater in Assignment.objects.filter(essay__prompt=prompt).values_list("essay", "seat", "rater"):
            seated[essay][seat] = rater
            load[rater] += 1
        essays = list(prompt.essays.written().values_list("pk", "second_reading__is_needed"))
        # Half-seated essays leave the least choice, so they go first.
        essays.sort(key=lambda essay: -len(seated[essay[0]]))
        new = []
        for essay, second_needed in essays:
            taken = seated[essay]
            empty = [seat for seat in (1, 2) if seat not in taken][
                : max(0, raters_needed(exam, second_needed) - len(taken))
            ]
            free = (rater for rater in raters if rater not in taken.values())
            # Ties fall at random, so that everyone is paired with everyone.
            chosen = heapq.nsmallest(len(empty), free, key=lambda rater: (load[rater], random.random()))
            load.update(chosen)
            pairs = zip(empty, sorted(chosen), strict=False)
            new += [Assignment(essay_id=essay, seat=seat, rater_id=rater) for seat, rater in pairs]
        Assignment.objects.bulk_create(new)


def reallocate(exam: Exam) -> None:
    """Share out afresh whatever no one has opened yet."""
    with changing(exam.pk):
        Assignment.objects.filter(essay__prompt__exam=exam).untouched().delete()
        for prompt in exam.prompts.all():
            allocate(prompt)


def add_rater(exam: Exam, user: User, actor: User) -> None:
    with changing(exam.pk):
        Rater.objects.update_or_create(exam=exam, user=user, defaults={"marks_essays": True})
        Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.RATER_ADDED, subject=str(user))
        reallocate(exam)
