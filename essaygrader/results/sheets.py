"""What a student's feedback sheet says. It is all text by now, as a template is slow to format hundreds of sheets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext

from essaygrader.accounts.models import User
from essaygrader.autoscore.labels import COVERAGE
from essaygrader.autoscore.ticks import COVERAGE_OF
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.exams.scheme import tick_of_mean
from essaygrader.intake.scans.models import tokens_by_essay
from essaygrader.marking.models import Deduction
from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.marking.red_pen import Remark, Stretch, place, stretches
from essaygrader.results.figures import figure, out_of
from essaygrader.results.key_points import load_confirmed, load_key_points
from essaygrader.results.rows import EssayRow, ListedStudent, load_records, load_texts, machine_state
from essaygrader.results.working import working
from essaygrader.term.grades import State, Term, term_of
from essaygrader.term.models import Week


class SheetOptions(NamedTuple):
    comments: bool = True
    rater_names: bool = False
    machine: bool = False
    scans: bool = True


@dataclass(slots=True)
class Part:
    """One prompt on one sheet."""

    heading: str
    question: str
    text: str
    characters: str
    status: str
    """Said only where there is no final score."""
    points: str
    scores: list[tuple[str, str]]
    """An axis's name, and the final score out of its highest."""
    working: str = ""
    penalties: list[str] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    """The text, where there is red pen on it."""
    remarks: list[Remark] = field(default_factory=list)
    deduction: str = ""
    raters: str = ""
    scans: Sequence[UUID] = ()
    """The tokens of its pictures."""
    machine: str = ""
    comments: list[str] = field(default_factory=list)
    key_points: list[tuple[str, str, str]] = field(default_factory=list)
    """A Coverage, its label and the point."""


class FeedbackSheet(NamedTuple):
    student: ListedStudent
    parts: list[Part]
    total: str
    is_unfinished: bool


class Legend(NamedTuple):
    """A rubric as it is printed: each axis with its levels from the best down, and the prompts that use it."""

    prompts: list[str]
    axes: list[tuple[Axis, list[tuple[str, str]]]]


def build_sheets(
    prompts: Sequence[Prompt],
    students: Sequence[ListedStudent],
    viewer: User,
    choices: SheetOptions,
    is_term: bool = False,
) -> list[FeedbackSheet]:
    """With `is_term`, the prompts are all the weeks of a class."""
    records = load_records(prompts, viewer, students, machine=choices.machine)
    rows = [row for record in records for row in record.rows]
    texts, key_points = load_texts(rows), load_key_points(prompts)
    confirmed = load_confirmed((row.outcome for row in rows if row.outcome), key_points)
    reasons = dict(Deduction.objects.filter(essay__prompt__in=prompts).values_list("essay", "reason"))
    headings = {prompt.pk: prompt.heading for prompt in prompts}
    scans = tokens_by_essay(Essay.objects.filter(prompt__in=prompts)) if choices.scans else {}
    labels = {coverage: str(label) for coverage, label in COVERAGE.items()}

    def part(row: EssayRow) -> Part:
        found = _scored_part(row, headings[row.prompt.pk], texts.get(row.essay_id, ""))
        if outcome := row.outcome:
            found.scans = scans.get(outcome.essay_id, ())
            found.working = working(outcome)
            if outcome.deduction and outcome.status is Status.FINAL:
                found.deduction = f"−{figure(outcome.deduction)} {reasons.get(outcome.essay_id, '')}"
            found.penalties = _penalties(outcome)
            if choices.comments:
                found.remarks = place(found.text, (each for mark in outcome.marks_for_student for each in mark.remarks))
                found.stretches = stretches(found.text, found.remarks) if found.remarks else []
                signed = (f"{text} ({name})" if choices.rater_names else text for text, name in outcome.feedback)
                found.comments = list(dict.fromkeys(signed))
            if choices.rater_names and outcome.status is Status.FINAL:
                found.raters = ", ".join(mark.rater_name for mark in outcome.marks)
            pairs = zip(confirmed.get(outcome.essay_id, ()), key_points[row.prompt.pk], strict=False)
            if row.prompt.scheme.key_points:
                found.key_points = ticks_of(outcome)
            else:
                found.key_points = [(coverage, labels[coverage], point) for coverage, point in pairs]
        return found

    full = sum(prompt.full_points for prompt in prompts)
    sheets = [
        FeedbackSheet(record.student, list(map(part, record.rows)), out_of(total := record.total, full), total is None)
        for record in records
    ]
    if not is_term:
        return sheets
    exam, outcomes = prompts[0].exam, [row.outcome for row in rows if row.outcome]
    printed = exam.students.filter(pk__in=[student.id for student in students])
    return _with_term_grades(sheets, term_of(exam, prompts, printed, outcomes))


def _with_term_grades(sheets: Sequence[FeedbackSheet], term: Term) -> list[FeedbackSheet]:
    """A class's sheets of every week, saying what its gradebook says. A missed week then removes no total."""
    grades, found = {grade.student.pk: grade for grade in term.grades}, []
    for sheet in sheets:
        grade = grades[sheet.student.id]
        for part, week in zip(sheet.parts, grade.weeks, strict=True):
            part.points = out_of(week.points, week.full)
            if week.is_dropped:
                part.status = gettext("Not counted")
            elif week.state not in (State.MARKED, State.UNMARKED):
                part.status = str(week.state.label)
            elif week.answer and week.points != week.answer.outcome.points:
                part.status = str(Week.Counted.BEST.label)
        total = None if grade.pending else grade.grade
        found.append(sheet._replace(total=out_of(total, term.full), is_unfinished=total is None))
    return found


def ticks_of(outcome: Outcome) -> list[tuple[str, str, str]]:
    """Each key point's Coverage, what it earned and its statement. Empty until the essay is final."""
    found = []
    for point in outcome.prompt.scheme.key_points if outcome.means and not outcome.is_credit else ():
        earned = out_of(outcome.earned_on(point), point.points)
        coverage = COVERAGE_OF[tick_of_mean(outcome.means[point.key])]
        found.append((coverage.value, earned if point.points else str(COVERAGE[coverage]), point.description))
    return found


def _penalties(outcome: Outcome) -> list[str]:
    parts = outcome.parts
    return [
        f"−{figure(-parts[each.key])} {each.name}" for each in outcome.prompt.scheme.penalties if parts.get(each.key)
    ]


def legends(prompts: Sequence[Prompt]) -> list[Legend]:
    found: dict[str, Legend] = {}
    for prompt in prompts:
        axes = [(axis, _levels(axis)) for axis in prompt.rubric_axes]
        if axes:
            found.setdefault(repr(axes), Legend([], axes)).prompts.append(prompt.label)
    return list(found.values())


def _levels(axis: Axis) -> list[tuple[str, str]]:
    return [(level, text) for level in map(str, reversed(axis.scale)) if (text := axis.levels.get(level))]


def _scored_part(row: EssayRow, heading: str, text: str) -> Part:
    prompt, final = row.prompt, row.final
    means = row.outcome.means if row.outcome else {}
    part = Part(
        heading=heading,
        question=prompt.question,
        text=text,
        characters=str(row.outcome.checked_length) if row.outcome and row.outcome.checked_length else "",
        status="" if final else _why_unscored(row.status),
        points=out_of(row.points, prompt.full_points),
        scores=[(axis.name, _score(final[axis.key], means[axis.key], axis)) for axis in prompt.rubric_axes if final],
    )
    if machine := row.machine:
        scores = [
            f"{axis.name} {figure(machine.scores[axis.key])}"
            for axis in prompt.compared_axes
            if axis.key in machine.scores
        ]
        part.machine = " / ".join(filter(None, [*scores, machine_state(machine)]))
    return part


def _why_unscored(status: Status) -> str:
    """A student is not told how far the marking has come, or that the raters disagree."""
    return str(status.label) if status in (Status.BLANK, Status.ABSENT, Status.NOT_UPLOADED) else gettext("Not final")


def _score(final: int, mean: float, axis: Axis) -> str:
    return f"{final} / {axis.high}" + ("" if mean == final else f" ({figure(mean)})")
