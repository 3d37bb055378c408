"""Sending essays whose raters agree to a further reading all the same, as a committee does near its cut-off."""

from collections.abc import Collection

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Referral
from essaygrader.marking.visible import load_outcomes


def refer(exam: Exam, student_ids: Collection[int], actor: User) -> int:
    """These students' essays wait for a third reader, unless one has decided them already. It says how many."""
    with changing(exam.pk) as exam:
        outcomes = load_outcomes(exam.prompts.all(), actor)
        ids = [each.essay_id for each in outcomes if each.student_id in student_ids and each.can_be_referred]
        Referral.objects.bulk_create(Referral(essay_id=pk) for pk in ids)
        _record(ids, actor, Action.REFERRED)
    return len(ids)


def call_off(exam: Exam, student_ids: Collection[int], actor: User) -> int:
    """The raters' mean stands again wherever the further reading has not been given. It says for how many essays."""
    with changing(exam.pk):
        waiting = Referral.objects.filter(essay__prompt__exam=exam, essay__decision__scores__isnull=True)
        ids = [pk for pk, student in waiting.values_list("essay", "essay__student") if student in student_ids]
        Referral.objects.filter(essay__in=ids).delete()
        _record(ids, actor, Action.REFERRAL_CALLED_OFF)
    return len(ids)


def _record(essay_ids: list[int], actor: User, action: Action) -> None:
    essays = list(Essay.objects.filter(pk__in=essay_ids).select_related("prompt__exam", "student"))
    Event.objects.bulk_create(essay_event(essay, actor, action) for essay in essays)
    for prompt in {essay.prompt for essay in essays}:
        prompt_changed.send(Prompt, prompt=prompt)
