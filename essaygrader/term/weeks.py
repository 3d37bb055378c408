"""What a teacher sets for a week, and for the course."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.authoring import add_prompt, update
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Prompt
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
            penalties = [each for each in last.own_scheme.get("penalties", ()) if not each.get("terms")]
            marked_by = {"own_rubric": last.own_rubric, "method": last.method}
            marked_by["own_scheme"] = {"penalties": penalties} if penalties else {}
        prompt = add_prompt(exam, **marked_by | dict(prompt_fields))
        Week.objects.create(prompt=prompt, **week_fields)
        return prompt
