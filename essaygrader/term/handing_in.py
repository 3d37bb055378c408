"""A student hands in an answer, replaces one that nobody has marked, or makes a new attempt."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _

from essaygrader.errors import still_there
from essaygrader.exams.essays import essay_length
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt, Student
from essaygrader.exams.signals import outdate, prompt_changed
from essaygrader.marking.outcomes import Status
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.term.answers import Answer, load_answers, marking_of
from essaygrader.term.models import Attempt, HandIn, Week, has_passed, load_weeks


class RefusedError(Exception):
    """The message is for the student."""


class Offer(StrEnum):
    """What a student's next text would be."""

    FIRST = "first"
    REPLACEMENT = "replacement"
    ATTEMPT = "attempt"


def offer_for(week: Week, answer: Answer | None, now: datetime) -> Offer | None:
    if week.prompt.exam.locked_at:
        return None
    if answer is None or answer.outcome.is_blank:
        return Offer.FIRST if week.takes_answers(now) else None
    outcome, is_time_to_revise = answer.outcome, not has_passed(week.revise_until, now)
    if answer.is_returned and answer.can_be_revised and is_time_to_revise:
        return Offer.ATTEMPT
    is_in_use = outcome.status is not Status.UNMARKED or outcome.is_model_answer or outcome.is_trial
    if is_in_use or answer.is_returned or not answer.receipt:
        return None
    if answer.earlier:
        return Offer.REPLACEMENT if is_time_to_revise and answer.number <= week.most_attempts else None
    would_turn_late = has_passed(week.deadline, now) and not answer.late_at
    return Offer.REPLACEMENT if week.takes_answers(now) and not would_turn_late else None


def load_answer(week: Week, student: Student) -> tuple[Essay | None, Answer | None]:
    essay = week.prompt.essays.filter(student=student).first()
    outcomes = load_trusted_outcomes([week.prompt], [essay.pk]) if essay else []
    return essay, load_answers([week], outcomes)[week.pk, student.pk] if essay else None


def hand_in(prompt: Prompt, student: Student, text: str, seen_receipt: str) -> None:
    """Sending the same text again changes nothing, so it is always safe to send it after a lost connection.

    `seen_receipt` is the one that stood when the student began to write.
    """
    now, length = timezone.now(), essay_length(text)  # Waiting for the lock must not make anyone late.
    with changing(prompt.exam_id) as exam:
        prompt, student = still_there(exam.prompts.all(), pk=prompt.pk), still_there(exam.students.all(), pk=student.pk)
        week = Week.of(prompt)
        essay, answer = load_answer(week, student)
        offer = offer_for(week, answer, now)
        if essay and essay.text == text:
            if offer is Offer.ATTEMPT:
                raise RefusedError(_("This is the same as the answer that was returned. Revise it first."))
            return
        if offer is None:
            raise RefusedError(_why_not(week, answer, now))
        if answer and answer.receipt != seen_receipt:
            raise RefusedError(
                _("Another answer was handed in since you opened this page. Open the page again to read it first.")
            )
        if answer and offer is Offer.ATTEMPT:
            essay = begin_attempt(answer, text)
        elif essay:
            essay.text, essay.characters, essay.is_unchecked = text, length, False
            essay.revision += 1
            essay.save()
            essay.cuts.all().delete()  # A scanned paper does not show this text.
        else:
            essay = prompt.essays.create(student=student, text=text, characters=length)
        HandIn.objects.create(essay=essay, at=now, receipt=f"{secrets.token_hex(2)}-{secrets.token_hex(2)}".upper())
        prompt_changed.send(Prompt, prompt=prompt, essays=True, more_may_follow=True)


def begin_attempt(answer: Answer, text: str) -> Essay:
    """Put a marked essay among the earlier attempts. The new one is a new row, so that no mark carries over to it."""
    prompt, outcome = answer.week.prompt, answer.outcome
    essay = prompt.essays.get(pk=outcome.essay_id)
    attempt = Attempt(
        number=answer.number,
        text=essay.text,
        handed_in_at=answer.handed_in_at,
        marking=marking_of(outcome),
        share=(outcome.points or 0) / (prompt.full_points or 1),
        is_returned=answer.is_returned,
    )
    essay.delete()
    successor = prompt.essays.create(student_id=outcome.student_id, text=text, characters=essay_length(text))
    attempts = [*answer.earlier, attempt]
    for each in attempts:
        each.pk, each.essay = None, successor
    Attempt.objects.bulk_create(attempts)
    if essay.is_model_answer:
        outdate([prompt])
    return successor


def revisable(prompts: Iterable[Prompt]) -> dict[tuple[int, str], Answer]:
    """By prompt id and student id, the marked answers that an import may follow with a new attempt."""
    weeks = [week for week in load_weeks(prompts) if week.most_attempts > 1]
    answers = load_answers(weeks, load_trusted_outcomes(week.prompt for week in weeks)).values()
    return {(each.week.pk, each.outcome.code): each for each in answers if each.can_be_revised}


def note_times(prompt: Prompt, texts: Mapping[str, str], times: Mapping[tuple[str, str], datetime]) -> None:
    """Keep an import's times, which are by student id and text. One without a zone is in the site's."""
    essays = dict(prompt.essays.values_list("student__code", "pk"))
    known = dict(HandIn.objects.filter(essay__prompt=prompt).order_by("pk").values_list("essay", "at"))
    found = {essays[code]: times[code, text] for code, text in texts.items() if (code, text) in times}
    aware = {pk: at if at.tzinfo else timezone.make_aware(at) for pk, at in found.items()}
    HandIn.objects.bulk_create(HandIn(essay_id=pk, at=at) for pk, at in aware.items() if known.get(pk) != at)


def _why_not(week: Week, answer: Answer | None, now: datetime) -> str:
    is_revising = bool(answer and (answer.is_returned or answer.earlier))
    if has_passed(week.revise_until if is_revising else week.deadline, now):
        return _("The deadline has passed, so this was not handed in.")
    if answer and not answer.outcome.is_blank:
        return _("Your answer can no longer be changed, so this was not handed in.")
    return _("This prompt is not taking answers now, so this was not handed in.")
