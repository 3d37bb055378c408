"""A class as tables list it: every student at every prompt, whether or not they wrote anything."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from essaygrader.accounts.models import User
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.database import as_text, json_reader
from essaygrader.exams.models import Essay, Prompt, Student
from essaygrader.exams.ordering import natural
from essaygrader.exams.rubric import Scores
from essaygrader.marking.outcomes import Outcome, Status, raters_wanted, total_points
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes

MOST_GROUPS = 100


class ListedStudent(NamedTuple):
    id: int
    exam_id: int
    code: str
    name: str
    attended: bool
    details: Mapping[str, str] = MappingProxyType({})


@dataclass(slots=True)
class EssayRow:
    """One student at one prompt. Without an essay there is no outcome."""

    student: ListedStudent
    prompt: Prompt
    outcome: Outcome | None
    machine: MachineScore | None

    @property
    def status(self) -> Status:
        if self.outcome:
            return self.outcome.status
        return Status.NOT_UPLOADED if self.student.attended else Status.ABSENT

    @property
    def essay_id(self) -> int | None:
        return self.outcome.essay_id if self.outcome else None

    @property
    def final(self) -> Scores:
        return self.outcome.final if self.outcome else {}

    @property
    def points(self) -> float | None:
        return self.outcome.points if self.outcome else None

    @property
    def length_fault(self) -> str:
        return self.prompt.length_fault(self.outcome.checked_length) if self.outcome else ""

    @property
    def is_set_aside(self) -> bool:
        """A blank is too short as well, but has a status of its own."""
        return bool(self.outcome and self.outcome.characters and self.outcome.is_set_aside)

    def marks(self, seat: int) -> Scores:
        mark = self.outcome and self.outcome.mark(seat)
        return mark.scores if mark else {}


class StudentRecord(NamedTuple):
    """One student's rows, in the order of their exam's prompts."""

    student: ListedStudent
    rows: list[EssayRow]

    @property
    def total(self) -> float | None:
        return total_points([row.outcome for row in self.rows if row.outcome], [row.prompt for row in self.rows])


def list_students(students: QuerySet[Student]) -> list[ListedStudent]:
    marked = students.annotate(attended=Exists(Essay.objects.filter(student=OuterRef("pk"))))
    rows, read = marked.values_list("pk", "exam", "code", "name", "attended", as_text("details")), json_reader()
    listed = [ListedStudent._make((*columns, read(details))) for *columns, details in rows]
    return sorted(listed, key=lambda student: (student.exam_id, natural(student.code)))


def detail_names(students: Iterable[ListedStudent]) -> list[str]:
    """The headings of the roster's further columns."""
    return sorted({name for student in students for name in student.details}, key=natural)


def grouping_columns(students: Iterable[ListedStudent]) -> dict[str, list[str]]:
    """Those of the roster's columns that can sort students into groups, each with its values."""
    found = defaultdict(list)
    for student in students:
        for name, value in student.details.items():
            found[name].append(value)
    groups = {name: sorted(set(found[name]), key=natural) for name in sorted(found, key=natural)}
    # A column in which nearly everyone differs, such as the names' readings, makes no groups.
    return {name: each for name, each in groups.items() if len(each) <= min(MOST_GROUPS, max(5, len(found[name]) / 2))}


def seat_names(prompts: Iterable[Prompt], rows: Iterable[EssayRow], fewest: int = 1) -> dict[int, str]:
    """Rater 1, 2 and so on: as many as the exams ask for, or as any of these essays has had."""
    taken = {row.outcome.marks[-1].seat for row in rows if row.outcome and row.outcome.marks}
    last = max([fewest, *taken, *(raters_wanted(prompt.exam) for prompt in prompts)])
    return {seat: gettext("Rater %(number)s") % {"number": seat} for seat in range(1, last + 1)}


def load_records(
    prompts: Sequence[Prompt], viewer: User, students: Sequence[ListedStudent] | None = None, machine: bool = True
) -> list[StudentRecord]:
    """These students, or all who sit the prompts' exams, as the viewer may see them. They count as seen."""
    by_exam: dict[int, list[Prompt]] = {}
    for prompt in prompts:
        by_exam.setdefault(prompt.exam_id, []).append(prompt)
    if students is None:
        students, only = list_students(Student.objects.filter(exam__in=by_exam)), None
    else:
        only = list(Essay.objects.filter(student__in=[each.id for each in students]).values_list("pk", flat=True))
    outcomes = load_outcomes(prompts, viewer, only)
    scores = load_machine_scores(outcomes) if machine else {}
    note_seen(viewer, outcomes, scores)
    found = {(outcome.student_id, outcome.prompt.pk): outcome for outcome in outcomes}

    def row(student: ListedStudent, prompt: Prompt) -> EssayRow:
        outcome = found.get((student.id, prompt.pk))
        return EssayRow(student, prompt, outcome, scores.get(outcome.essay_id) if outcome else None)

    return [StudentRecord(each, [row(each, prompt) for prompt in by_exam.get(each.exam_id, ())]) for each in students]


def load_rows(prompt: Prompt, viewer: User) -> list[EssayRow]:
    return [record.rows[0] for record in load_records([prompt], viewer)]


def load_texts(rows: Iterable[EssayRow]) -> dict[int | None, str]:
    """By essay id, for a page's worth of rows."""
    return dict(Essay.objects.filter(pk__in=[row.essay_id for row in rows if row.outcome]).values_list("pk", "text"))


def machine_state(score: MachineScore) -> str:
    """Why a machine score cannot be relied on yet, if so."""
    if score.is_stale:
        return gettext("Out of date")
    if score.is_from_draft:
        return gettext("From a text that is not proofread")
    return gettext("Provisional") if score.is_provisional else ""
