"""The demo exam, with accounts to try it as."""

import secrets

from django.db import transaction
from django.utils import translation

from essaygrader.accounts.models import Role, User
from essaygrader.demo import Line, demo_lines
from essaygrader.exams.authoring import add_member, add_prompt, add_reference, create_exam
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam, Member, Prompt
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment

ACCOUNTS = {"demo-teacher": Role.TEACHER, "demo-rater-1": Role.RATER, "demo-rater-2": Role.RATER}
LECTURES = {"heat": "講義：ヒートアイランド現象", "commons": "講義：公共財と共有地の悲劇"}
LEFT_TO_MARK = 3


@transaction.atomic
def load_demo(viewer: User | None = None) -> tuple[Exam, dict[str, str]]:
    """The demo exam, loaded unless it is there already, and new passwords for its accounts."""
    passwords = {username: secrets.token_urlsafe(9) for username in ACCOUNTS}
    teacher, *raters = (_account(username, passwords[username]) for username in ACCOUNTS)
    with translation.override("ja"):
        exam = Exam.objects.filter(is_demo=True, members=teacher).first() or _build(teacher, raters)
    if viewer:
        add_member(exam, viewer, Member.Role.OWNER)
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
    references, answers = {}, demo_lines("answers")
    for line in demo_lines("prompts"):
        lecture = line["prompt_id"].rpartition("-")[0]
        if lecture not in references:
            references[lecture] = add_reference(exam, LECTURES[lecture], line["reference_text"])
        prompt = add_prompt(
            exam,
            reference=references[lecture],
            max_characters=line["max_chars"],
            **{name: line[name] for name in ("title", "question", "model_answers", "key_points")},
        )
        _fill(prompt, [answer for answer in answers if answer["prompt_id"] == line["prompt_id"]], teacher, raters)
    return exam


def _fill(prompt: Prompt, answers: list[Line], teacher: User, raters: list[User]) -> None:
    by_code = {f"D{number:04}": answer for number, answer in enumerate(answers, 1)}
    students = enrol(prompt.exam, dict.fromkeys(by_code, ""))
    save_essays(prompt, {students[code]: answer["text"] for code, answer in by_code.items()}, teacher)
    marked = list(by_code)[:-LEFT_TO_MARK]
    assignments = Assignment.objects.filter(essay__prompt=prompt, essay__student__code__in=marked)
    for column, rater in enumerate(raters):
        new_marks = [
            NewMark(
                each, {axis: scores[column] for axis, scores in by_code[each.essay.student.code]["ratings"].items()}
            )
            for each in assignments.filter(rater=rater).select_related("essay__student")
        ]
        confirm_marks(prompt, new_marks, rater)
