"""What a teacher sets for a week, and for the course."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, F
from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.authoring import add_prompt, update
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.history.models import Action, Event
from essaygrader.term.models import Course, Excuse, Week

WEEK = timedelta(weeks=1)
DATES = ("opens_at", "deadline", "revise_until")
KEPT_BY_WEEK = ("takes_hand_ins", "takes_late", "shows_reference", "most_attempts", "counted", "practice_tries")
KEPT_BY_PROMPT = ("is_opinion", "min_characters", "max_characters", "points", "set_aside_length")


def change_course(exam: Exam, actor: User, **fields: Any) -> None:
    with changing(exam.pk):
        update(exam, Course.objects.get_or_create(exam=exam)[0], fields, actor, Action.EXAM_CHANGED)


def change_week(prompt: Prompt, actor: User, **fields: Any) -> None:
    with changing(prompt.exam_id) as exam:
        week, _is_new = Week.objects.get_or_create(prompt=still_there(exam.prompts.all(), pk=prompt.pk))
        update(exam, week, fields, actor, Action.PROMPT_CHANGED)


def carry_hints(before: Prompt) -> None:
    """After a change of its scheme, give each reworded key point the hint that it had. Call it inside `changing`."""
    week = Week.of(Prompt.objects.get(pk=before.pk))
    was = {point.key: week.hints.get(point.description) for point in before.scheme.key_points}
    carried = {point.description: hint for point in week.prompt.scheme.key_points if (hint := was.get(point.key))}
    Week.objects.filter(pk=week.pk).update(hints=week.hints | carried)


def count_awaited(weeks: Iterable[Week]) -> Counter[int]:
    """By prompt id, the students whose grades are pending until they hand in, are excused, or the week is closed."""
    now, by_id = timezone.now(), {week.pk: week for week in weeks if not week.is_closed}
    exams = {week.prompt.exam_id for week in by_id.values()}
    students = dict(Student.objects.filter(exam__in=exams).values_list("exam").annotate(Count("pk")))
    essays = dict(Essay.objects.filter(prompt__in=list(by_id)).values_list("prompt").annotate(Count("pk")))
    unanswered = Excuse.objects.filter(prompt__in=list(by_id)).exclude(student__essays__prompt=F("prompt"))
    expected = {
        pk: students.get(week.prompt.exam_id, 0) for pk, week in by_id.items() if week.is_set(pk in essays, now)
    }
    return Counter(expected) - Counter(essays) - Counter(unanswered.values_list("prompt", flat=True))


def excuse(prompt: Prompt, student_id: int, wanted: bool, actor: User) -> None:
    with changing(prompt.exam_id) as exam:
        student = still_there(exam.students.all(), pk=student_id)
        excuses = Excuse.objects.filter(prompt=still_there(exam.prompts.all(), pk=prompt.pk), student=student)
        if excuses.exists() == wanted:
            return
        if wanted:
            excuses.create(prompt=prompt, student=student)
        else:
            excuses.delete()
        action = Action.EXCUSED if wanted else Action.EXCUSE_WITHDRAWN
        Event.objects.create(exam_id=exam.pk, actor=actor, action=action, subject=f"{prompt.label} {student.code}")


def settings_after(last: Week) -> dict[str, Any]:
    """Those of the next week and of its prompt. The dates move on by whole weeks, until the deadline is to come."""
    dates: dict[str, datetime] = {name: at for name in DATES if (at := getattr(last, name))}
    behind = timezone.now() - dates["deadline"] if last.deadline else timedelta()
    step = WEEK * max(1, behind // WEEK + 1)
    return {
        **{name: getattr(last.prompt, name) for name in KEPT_BY_PROMPT},
        **{name: getattr(last, name) for name in KEPT_BY_WEEK},
        **{name: timezone.localtime(at) + step for name, at in dates.items()},
    }


def add_week(exam: Exam, prompt_fields: Mapping[str, Any], week_fields: Mapping[str, Any]) -> Prompt:
    """It is marked as the last week was, apart from whatever is about that week's own question."""
    with changing(exam.pk):
        marked_by = {}
        if last := exam.prompts.last():
            marked_by = {"own_rubric": last.own_rubric, "method": last.method, "own_scheme": _scheme_after(last)}
        prompt = add_prompt(exam, **marked_by | dict(prompt_fields))
        Week.objects.create(prompt=prompt, **week_fields)
        return prompt


def _scheme_after(last: Prompt) -> dict[str, Any]:
    if not last.own_scheme:
        return {}
    penalties = [each for each in last.own_scheme.get("penalties", ()) if not each.get("terms")]
    return last.own_scheme | {"key_points": [], "penalties": penalties}
