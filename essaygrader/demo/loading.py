"""Loading the demo's exams, with accounts to try them as."""

import secrets
from collections.abc import Callable

from django.db import transaction
from django.utils import translation

from essaygrader.accounts.models import Role, User
from essaygrader.demo.classes import fill_practice, fill_term
from essaygrader.demo.entrance import fill_entrance
from essaygrader.demo.lectures import fill_lectures
from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Exam, Member
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.lifecycle import start_exam

ACCOUNTS = {"demo-teacher": Role.TEACHER, "demo-rater-1": Role.RATER, "demo-rater-2": Role.RATER}
EXAMS: dict[str, tuple[str, Exam.Mode, Callable[[Exam, User], None]]] = {
    "lectures": ("デモ：講義型の小論文試験", Exam.Mode.FORMAL, fill_lectures),
    "practice": ("デモ：採点基準で練習する授業", Exam.Mode.WEEKLY, fill_practice),
    "entrance": ("デモ：手書きの入試（答案はフォントで描画）", Exam.Mode.FORMAL, fill_entrance),
    "term": ("デモ：毎週の授業", Exam.Mode.WEEKLY, fill_term),
}


@transaction.atomic
def load_demo(viewer: User | None = None) -> tuple[dict[str, Exam], dict[str, str]]:
    """The exams, each loaded unless it is there already, and new passwords for the accounts."""
    passwords = {username: secrets.token_urlsafe(9) for username in ACCOUNTS}
    teacher, *raters = (_account(username, passwords[username]) for username in ACCOUNTS)
    with translation.override("ja"):
        exams = {name: _loaded(name) or _build(name, teacher, raters) for name in EXAMS}
    if viewer:
        for exam in exams.values():
            _let_in(viewer, exam)
    return exams, passwords


def _account(username: str, password: str) -> User:
    user, _ = User.objects.get_or_create(username=username, defaults={"role": ACCOUNTS[username]})
    user.set_password(password)
    user.save()
    return user


def _loaded(name: str) -> Exam | None:
    """By the title that it was created under, which it need not have kept."""
    created = Event.objects.filter(action=Action.EXAM_CREATED, subject=EXAMS[name][0])
    return Exam.objects.filter(is_demo=True, pk__in=created.values("exam_id")).first()


def _build(name: str, teacher: User, raters: list[User]) -> Exam:
    title, mode, fill = EXAMS[name]
    exam = start_exam(teacher, title=title, mode=mode, is_demo=True)
    for rater in [] if exam.is_weekly else raters:
        add_rater(exam, rater, teacher)
    fill(exam, teacher)
    return exam


def _let_in(viewer: User, exam: Exam) -> None:
    """In a class they get a share of what is left to mark."""
    add_member(exam, viewer, Member.Role.OWNER)
    if exam.is_weekly and not exam.locked_at:
        add_rater(exam, viewer, viewer)
