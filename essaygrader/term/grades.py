"""Term grades. Like final scores, they are worked out on every read and never stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.exams.ordering import natural
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes
from essaygrader.term.answers import Answer, load_answers
from essaygrader.term.models import Course, Excuse, Week, load_weeks


class State(TextChoices):
    MARKED = "marked", _("Marked")
    MISSED = "missed", _("Not handed in")
    EXCUSED = "excused", _("Excused")
    UNMARKED = "unmarked", _("Awaiting marking")
    AWAITED = "awaited", _("Not handed in yet")
    NOT_SET = "not_set", _("Not set yet")


@dataclass(slots=True)
class WeekGrade:
    week: Week
    state: State
    answer: Answer | None
    points: float | None
    full: float
    is_dropped: bool = False
    """It is not among the student's best weeks."""

    @property
    def is_pending(self) -> bool:
        return self.state in (State.UNMARKED, State.AWAITED)


class TermGrade(NamedTuple):
    student: Student
    weeks: list[WeekGrade]
    earned: float
    possible: float
    """Both over the weeks that count so far."""
    grade: float | None
    """The same ratio, out of the term's full marks. So an excused week neither lowers nor raises it."""

    @property
    def handed_in(self) -> int:
        return sum(week.answer is not None for week in self.weeks)

    @property
    def pending(self) -> list[WeekGrade]:
        return [week for week in self.weeks if week.is_pending]


class Term(NamedTuple):
    course: Course
    weeks: list[Week]
    set_weeks: list[Week]
    """Those that have been set: they have an essay, have opened for handing in, or are closed."""
    full: float
    grades: list[TermGrade]


def load_term(exam: Exam, viewer: User, prompts: Sequence[Prompt] | None = None) -> Term:
    """Every student's grade over these prompts, or all. A mark that the viewer may not see is pending."""
    prompts = list(exam.prompts.all()) if prompts is None else prompts
    outcomes = load_outcomes(prompts, viewer)
    note_seen(viewer, outcomes)
    return term_of(exam, prompts, students_of(exam), outcomes)


def term_of(exam: Exam, prompts: Sequence[Prompt], students: Iterable[Student], outcomes: Sequence[Outcome]) -> Term:
    """For some of the students, whose outcomes are loaded already."""
    course, weeks, now = Course.of(exam), load_weeks(prompts), timezone.now()
    answers = load_answers(weeks, outcomes)
    excused = set(Excuse.objects.filter(prompt__in=prompts).values_list("prompt", "student"))
    answered = set(Essay.objects.filter(prompt__in=prompts).values_list("prompt", flat=True).distinct())
    set_weeks = [week for week in weeks if week.is_set(week.pk in answered, now)]
    facts = [(week, week.pk, week in set_weeks, week.prompt.full_points) for week in weeks]
    largest = sorted((week.prompt.full_points for week in set_weeks), reverse=True)
    full = course.share or sum(largest[: course.best_weeks])

    def grade_of(student: Student) -> TermGrade:
        cells = [
            week_grade(week, answers.get((pk, student.pk)), (pk, student.pk) in excused, is_set, points)
            for week, pk, is_set, points in facts
        ]
        earned, possible = count_weeks(cells, course.best_weeks)
        return TermGrade(student, cells, earned, possible, full * earned / possible if possible else None)

    return Term(course, weeks, set_weeks, full, list(map(grade_of, students)))


def students_of(exam: Exam) -> list[Student]:
    return sorted(exam.students.all(), key=lambda student: natural(student.code))


def week_grade(week: Week, answer: Answer | None, is_excused: bool, is_set: bool, full: float) -> WeekGrade:
    if is_excused:
        return WeekGrade(week, State.EXCUSED, answer, None, full)
    if answer:
        points = answer.points
        return WeekGrade(week, State.UNMARKED if points is None else State.MARKED, answer, points, full)
    if week.is_closed:
        return WeekGrade(week, State.MISSED, None, 0, full)
    return WeekGrade(week, State.AWAITED if is_set else State.NOT_SET, None, None, full)


def count_weeks(weeks: Sequence[WeekGrade], best: int | None) -> tuple[float, float]:
    """Points earned and possible. The best weeks have the highest share of their full marks; the rest are dropped."""
    counted = [week for week in weeks if week.points is not None and week.full]
    if best:
        counted.sort(key=lambda week: (round((week.points or 0) / week.full, 8), week.full), reverse=True)
        for week in counted[best:]:
            week.is_dropped = True
    return sum(week.points or 0 for week in counted[:best]), sum(week.full for week in counted[:best])
