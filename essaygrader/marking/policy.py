"""Who may see and do what. Whatever this module does not grant is refused.

A person has roles in an exam, each role has rights, and the predicates say what those rights show of one essay.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import reduce
from operator import or_

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Member
from essaygrader.marking.models import Assignment, AssignmentQuerySet, Rater
from essaygrader.marking.outcomes import Outcome, Status


class ExamRole(Enum):
    OWNER = auto()
    CO_TEACHER = auto()
    ASSISTANT = auto()
    RATER = auto()
    THIRD_READER = auto()
    OBSERVER = auto()


class Right(StrEnum):  # Every essay of a table is checked, and a plain Enum is slow to hash.
    TEACH = auto()
    """Set the exam, organise its marking, and read and give out all of its results."""
    OWN = auto()
    """Delete the exam, or hand it over."""
    HANDLE_PAPERS = auto()
    """Import essays and the roster, and correct their texts."""
    MARK = auto()
    SETTLE_DISPUTES = auto()
    KNOW_STUDENTS = auto()
    """See whose an essay is, even in a blind exam."""
    READ_FINAL_SCORES = auto()


_NEEDING_MARKS = (Status.UNMARKED, Status.IN_PROGRESS)
_TEACHING = {Right.TEACH, Right.HANDLE_PAPERS, Right.SETTLE_DISPUTES, Right.KNOW_STUDENTS, Right.READ_FINAL_SCORES}
RIGHTS = {
    ExamRole.OWNER: _TEACHING | {Right.OWN},
    ExamRole.CO_TEACHER: _TEACHING,
    ExamRole.ASSISTANT: {Right.HANDLE_PAPERS, Right.KNOW_STUDENTS},
    ExamRole.RATER: {Right.MARK},
    ExamRole.THIRD_READER: {Right.SETTLE_DISPUTES},
    ExamRole.OBSERVER: {Right.KNOW_STUDENTS, Right.READ_FINAL_SCORES},
}


def _exams_by_role(user: User, roles: Collection[ExamRole] = tuple(ExamRole), exam: str = "pk") -> dict[ExamRole, Q]:
    """For each of these roles that the account can have, the exams in which it does. An admin is every owner.

    `exam` is the path to the exam from the rows that will be filtered.
    """
    if not user.is_active:
        return {}

    def as_member(role: Member.Role) -> Q:
        return Q((f"{exam}__in", Member.objects.filter(user=user, role=role).values("exam")))

    def with_duty(**duty: bool) -> Q:
        return Q((f"{exam}__in", Rater.objects.filter(user=user, **duty).values("exam")))

    # Building a subquery costs more than running it, so only those that are asked for are built.
    found = {
        ExamRole.ASSISTANT: lambda: as_member(Member.Role.ASSISTANT),
        ExamRole.RATER: lambda: with_duty(marks_essays=True),
        ExamRole.THIRD_READER: lambda: with_duty(settles_disputes=True),
        ExamRole.OBSERVER: lambda: as_member(Member.Role.OBSERVER),
    }
    if user.can_set_exams:
        found[ExamRole.OWNER] = lambda: Q(pk__isnull=False) if user.is_admin else as_member(Member.Role.OWNER)
        found[ExamRole.CO_TEACHER] = lambda: as_member(Member.Role.CO_TEACHER)
    return {role: exams() for role, exams in found.items() if role in roles}


def _granting(user: User, rights: Collection[Right], exam: str = "pk") -> Q:
    by_role = _exams_by_role(user, [role for role in ExamRole if RIGHTS[role].intersection(rights)], exam)
    return reduce(or_, by_role.values()) if by_role else Q(pk__in=[])


def exams_where(user: User, *rights: Right) -> QuerySet[Exam]:
    """The exams in which the user has any of these rights."""
    return Exam.objects.filter(_granting(user, rights))


def may(user: User, right: Right, exam: Exam) -> bool:
    return exams_where(user, right).filter(pk=exam.pk).exists()


def may_see_suggestions(user: User, exam: Exam) -> bool:
    """The machine's score, on the marking screen."""
    return exam.shows_suggestions and not exam.locked_at and may(user, Right.MARK, exam)


def assignments_of(user: User) -> AssignmentQuerySet:
    """The seats that a rater may open. A blank essay needs no marking."""
    return Assignment.objects.written().filter(_granting(user, [Right.MARK], "essay__prompt__exam"), rater=user)


@dataclass(frozen=True)
class Viewer:
    """One person in one exam. Its predicates take outcomes from which nothing has been withheld yet."""

    user_id: int
    rights: frozenset[Right]

    def may_yet_mark(self, outcome: Outcome) -> bool:
        """They have yet to mark it, or may still be given it. That blinds them, whatever else they are."""
        if self.user_id not in outcome.awaited and outcome.status not in _NEEDING_MARKS:
            return False
        exam = outcome.prompt.exam
        if Right.MARK not in self.rights or exam.locked_at or outcome.status is Status.BLANK:
            return False
        marks = outcome.marks or outcome.trial_marks
        if any(mark.rater_id == self.user_id for mark in marks):
            return False
        # Where the machine's score is meant to be seen, there is nothing to hide before the first mark.
        return bool(marks or outcome.decided) or not exam.shows_suggestions

    def sees_student(self, outcome: Outcome) -> bool:
        return Right.KNOW_STUDENTS in self.rights or not outcome.prompt.exam.blind

    def sees_marks(self, outcome: Outcome) -> bool:
        may_read = self.sees_comments(outcome) or (Right.READ_FINAL_SCORES in self.rights and outcome.is_settled)
        return may_read and not self.may_yet_mark(outcome)

    def sees_comments(self, outcome: Outcome) -> bool:
        """Of the marks that they see."""
        if Right.TEACH in self.rights:
            return True
        is_theirs_to_settle = outcome.status is Status.DISPUTED or outcome.decider_id == self.user_id
        return Right.SETTLE_DISPUTES in self.rights and is_theirs_to_settle

    def sees_machine_score(self, outcome: Outcome) -> bool:
        return Right.TEACH in self.rights and not self.may_yet_mark(outcome)

    def sees_as_anchor(self, outcome: Outcome) -> bool:
        """An anchor shows the level that an essay earns."""
        scores_essays = not self.rights.isdisjoint({Right.MARK, Right.SETTLE_DISPUTES})
        is_marked = outcome.status not in (Status.UNMARKED, Status.BLANK)
        return scores_essays and is_marked and not self.may_yet_mark(outcome)


def viewers_of(user: User, exam_ids: Iterable[int]) -> dict[int, Viewer]:
    """By exam id, in one query. An exam in which the user has no role is left out."""
    by_role = _exams_by_role(user)
    columns = [ExpressionWrapper(exams, BooleanField()) for exams in by_role.values()]
    found = {}
    for exam_id, *holds in Exam.objects.filter(pk__in=exam_ids).values_list("pk", *columns):
        if roles := [role for role, is_held in zip(by_role, holds, strict=True) if is_held]:
            found[exam_id] = Viewer(user.pk, frozenset().union(*(RIGHTS[role] for role in roles)))
    return found
