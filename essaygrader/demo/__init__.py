"""The demo exam. Its lectures and essays are model-written, and its marks model-labelled."""

import json
import secrets
from importlib.resources import files
from typing import Any

from django.db import transaction
from django.utils import translation

from essaygrader.accounts.models import Role, User
from essaygrader.exams.authoring import add_prompt, add_reference, create_exam
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment
from essaygrader.marking.ratings import Entry, confirm_ratings

Row = dict[str, Any]

ACCOUNTS = {"demo-teacher": Role.TEACHER, "demo-rater-1": Role.RATER, "demo-rater-2": Role.RATER}
LECTURES = {"heat": "講義：ヒートアイランド現象", "commons": "講義：公共財と共有地の悲劇"}
LEFT_TO_MARK = 3


@transaction.atomic
def load_demo(viewer: User | None = None) -> tuple[Exam, dict[str, str]]:
    """The demo exam, loaded unless it is there already, and new passwords for its accounts."""
    passwords = {username: secrets.token_urlsafe(9) for username in ACCOUNTS}
    teacher, *raters = (_account(username, passwords[username]) for username in ACCOUNTS)
    with translation.override("ja"):
        exam = Exam.objects.filter(is_demo=True, teachers=teacher).first() or _build(teacher, raters)
    if viewer:
        exam.teachers.add(viewer)
    return exam, passwords


def _account(username: str, password: str) -> User:
    user, _ = User.objects.get_or_create(username=username, defaults={"role": ACCOUNTS[username]})
    user.set_password(password)
    user.save()
    return user


def _build(teacher: User, raters: list[User]) -> Exam:
    exam = create_exam(teacher, title="デモ：講義型の小論文試験", is_demo=True)
    for rater in raters:
        add_rater(exam, rater, teacher)
    references, answers = {}, _rows("answers")
    for row in _rows("prompts"):
        lecture = row["prompt_id"].rpartition("-")[0]
        if lecture not in references:
            references[lecture] = add_reference(exam, LECTURES[lecture], row["reference_text"])
        prompt = add_prompt(
            exam,
            reference=references[lecture],
            max_characters=row["max_chars"],
            **{name: row[name] for name in ("title", "question", "model_answers", "key_points")},
        )
        _fill(prompt, [answer for answer in answers if answer["prompt_id"] == row["prompt_id"]], teacher, raters)
    return exam


def _fill(prompt: Prompt, answers: list[Row], teacher: User, raters: list[User]) -> None:
    by_code = {f"D{number:04}": answer for number, answer in enumerate(answers, 1)}
    students = enrol(prompt.exam, dict.fromkeys(by_code, ""))
    save_essays(prompt, {students[code]: answer["text"] for code, answer in by_code.items()}, teacher)
    marked = list(by_code)[:-LEFT_TO_MARK]
    assignments = Assignment.objects.filter(essay__prompt=prompt, essay__student__code__in=marked)
    for column, rater in enumerate(raters):
        entries = [
            Entry(each, {axis: scores[column] for axis, scores in by_code[each.essay.student.code]["ratings"].items()})
            for each in assignments.filter(rater=rater).select_related("essay__student")
        ]
        confirm_ratings(prompt, entries, rater)


def _rows(name: str) -> list[Row]:
    return [json.loads(line) for line in files(__name__).joinpath(f"{name}.jsonl").read_bytes().splitlines()]
