"""All that a student's pages know. It is plain text and numbers, built from only what the teacher has released.

No row of the database leaves this module, so a template cannot follow one to a model answer or another student.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from essaygrader.autoscore.labels import SLIPS
from essaygrader.autoscore.practice import tries_left
from essaygrader.exams.models import Prompt, Student
from essaygrader.intake.scans.images import answer_jpeg
from essaygrader.intake.scans.models import Cut
from essaygrader.marking.models import Deduction
from essaygrader.marking.red_pen import Stretch
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.results.feedback import Feedback, feedback_of
from essaygrader.results.figures import out_of
from essaygrader.term.answers import Answer, load_answers
from essaygrader.term.changes import Changes, changes_between
from essaygrader.term.handing_in import Offer, offer_for
from essaygrader.term.models import Attempt, Excuse, Practice, Week, has_passed, load_weeks
from scoring import Coverage

PATIENCE = timedelta(seconds=3)
"""A rough reading is held back this long, since the models' usually replaces it sooner."""


class Whose(NamedTuple):
    id: int
    student: str
    course: str
    language: str


class WeekSummary(NamedTuple):
    id: int
    heading: str
    offer: Offer | None
    deadline: datetime | None
    """For what is offered: a revision has its own."""
    is_overdue: bool
    is_excused: bool
    is_handed_in: bool
    is_late: bool
    points: str
    """Those that count. Empty until they are returned."""


class HandedIn(NamedTuple):
    number: int
    text: str
    characters: int | None
    at: datetime | None
    receipt: str
    feedback: Feedback | None
    changes: Changes | None = None
    """From the attempt before."""
    pictures: Sequence[UUID] = ()
    """Of a handwritten answer, once it is returned."""


class MachineReading(NamedTuple):
    stated: int
    partly: int
    total: int
    hints: list[str]
    slips: list[tuple[str, str]]
    """What is wrong, and the words that it is in."""
    missing_terms: list[str]
    is_rough: bool
    """It goes by words alone."""


@dataclass
class ReleasedWeek:
    summary: WeekSummary
    question: str
    reference: str
    fewest: int | None
    most: int | None
    most_attempts: int
    counted: str
    attempts: list[HandedIn]
    """The latest first."""
    model_answers: list[str]
    key_points: list[str]
    draft: str
    """What the form begins with."""
    tries_left: int
    is_being_read: bool
    was_not_read: bool
    reading: MachineReading | None


def whose(student: Student) -> Whose:
    return Whose(student.pk, str(student), student.exam.title, student.exam.language)


def released_weeks(student: Student) -> list[WeekSummary]:
    return [summary for _week, _answer, summary in _load(student)]


def released_week(student: Student, prompt_id: int) -> ReleasedWeek | None:
    if not (found := _load(student, pk=prompt_id)):
        return None
    [(week, answer, summary)] = found
    prompt, attempts = week.prompt, _attempts(answer) if answer else []
    shows_key = week.shows_key and any(each.feedback for each in attempts) and summary.offer is not Offer.FIRST
    practices = list(Practice.objects.filter(prompt=prompt, student=student).select_related("job"))
    latest = attempts[0] if attempts else None
    # A practice from before the last hand-in is about a text that they have moved on from.
    last = next((each for each in practices[-1:] if not (latest and latest.at and latest.at > each.at)), None)
    is_held_back = last and last.is_waiting and timezone.now() < last.at + PATIENCE
    return ReleasedWeek(
        summary=summary,
        question=prompt.question,
        reference=prompt.reference.text if week.shows_reference and prompt.reference else "",
        fewest=prompt.min_characters,
        most=prompt.max_characters,
        most_attempts=week.most_attempts,
        counted=week.get_counted_display(),
        attempts=attempts,
        model_answers=list(prompt.model_answers) if shows_key else [],
        key_points=list(prompt.key_points) if shows_key and not prompt.scheme.key_points else [],
        draft=last.text if last else latest.text if latest else "",
        tries_left=tries_left(week, practices),
        is_being_read=bool(last and last.is_waiting),
        was_not_read=bool(last and last.reading is None and not last.is_waiting),
        reading=_reading(week, last) if last and last.reading and not is_held_back else None,
    )


def released_picture(student: Student, token: UUID) -> bytes | None:
    cut = Cut.objects.filter(token=token, essay__student=student).select_related("essay", "page", "area").first()
    if cut and any(answer and _is_released(answer) for _week, answer, _told in _load(student, pk=cut.essay.prompt_id)):
        return answer_jpeg(cut)
    return None


def _load(student: Student, **which: int) -> list[tuple[Week, Answer | None, WeekSummary]]:
    """The weeks that have opened, or in which the student has handed in by link or been given something back."""
    now, weeks = timezone.now(), load_weeks(student.exam.prompts.filter(**which))
    own = list(student.essays.values_list("pk", flat=True))
    answers = load_answers(weeks, load_trusted_outcomes((week.prompt for week in weeks), own))
    excused = set(Excuse.objects.filter(student=student).values_list("prompt", flat=True))
    found = []
    for week in weeks:
        answer = answers.get((week.pk, student.pk))
        if not (week.has_opened(now) or (answer and (answer.is_returned or answer.receipt))):
            continue
        offer = offer_for(week, answer, now)
        is_revising = offer is Offer.ATTEMPT or bool(answer and answer.earlier)
        deadline = week.revise_until if is_revising else week.deadline
        summary = WeekSummary(
            id=week.pk,
            heading=week.prompt.heading,
            offer=offer,
            deadline=deadline,
            is_overdue=has_passed(deadline, now),
            is_excused=week.pk in excused,
            is_handed_in=bool(answer and not answer.outcome.is_blank),
            is_late=bool(answer and answer.late_at),
            points=out_of(answer.points, week.prompt.full_points) if answer and _is_released(answer) else "",
        )
        found.append((week, answer, summary))
    return found


def _is_released(answer: Answer) -> bool:
    return answer.is_returned and answer.outcome.is_settled


def _attempts(answer: Answer) -> list[HandedIn]:
    outcome, week = answer.outcome, answer.week
    if outcome.is_blank and not answer.is_returned:
        return []
    essay = week.prompt.essays.get(pk=outcome.essay_id)
    text, feedback = essay.checked_text or "", None
    if _is_released(answer):
        reason = Deduction.objects.filter(essay=essay).values_list("reason", flat=True).first()
        feedback = feedback_of(outcome, text, shows_key=week.shows_key, why_deducted=reason or "")
    changes = changes_between(answer.earlier[-1].text, text) if answer.earlier else None
    latest = HandedIn(answer.number, text, essay.checked_length, answer.handed_in_at, answer.receipt, feedback, changes)
    if feedback:
        latest = latest._replace(pictures=list(essay.cuts.values_list("token", flat=True)))
    return [latest, *(_earlier(answer, attempt) for attempt in reversed(answer.earlier))]


def _earlier(answer: Answer, attempt: Attempt) -> HandedIn:
    outcome, feedback = answer.outcome_of(attempt), None
    if attempt.is_returned and outcome.is_settled:
        feedback = feedback_of(outcome, attempt.text, shows_key=answer.week.shows_key)
    elif attempt.is_returned:
        points = out_of(answer.points_of(attempt), outcome.prompt.full_points)
        feedback = Feedback(points, [], [Stretch(attempt.text, False, "")], [], [])
    return HandedIn(attempt.number, attempt.text, outcome.characters, attempt.handed_in_at, "", feedback)


def _reading(week: Week, practice: Practice) -> MachineReading:
    points, slips, is_rough = (practice.reading[name] for name in ("points", "slips", "is_rough"))
    counts = Counter(coverage for _point, coverage in points)
    hints = [week.hints[point] for point, coverage in points if coverage != Coverage.COVERED and point in week.hints]
    labelled = [(str(SLIPS[slip]), practice.text[start:end]) for slip, start, end in slips]
    return MachineReading(
        counts[Coverage.COVERED],
        counts[Coverage.PARTLY],
        len(points),
        list(dict.fromkeys(hints)),
        labelled,
        _missing_terms(week.prompt, practice.text),
        is_rough,
    )


def _missing_terms(prompt: Prompt, draft: str) -> list[str]:
    """Of those that the scheme requires. One that the question does not name is part of the key, and is kept back."""
    return [
        term
        for penalty in prompt.scheme.penalties
        for term in penalty.missing_terms(draft)
        if term not in penalty.missing_terms(prompt.question)
    ]
