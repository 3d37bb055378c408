"""Filling in the registrar's own sheet. A cell is written only when it is certain whose it is and what goes in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from essaygrader.exams.models import Student
from essaygrader.formats.archives import File
from essaygrader.formats.filling import fill_column
from essaygrader.formats.grade_sheets import ListedRow
from essaygrader.term.grades import State, TermGrade, WeekGrade


class Score(NamedTuple):
    share: float | None
    """Of full marks."""
    why_none: str = ""


@dataclass
class Filling:
    data: bytes = b""
    written: list[tuple[ListedRow, str]] = field(default_factory=list)
    replaced: list[tuple[ListedRow, str, str]] = field(default_factory=list)
    """Those of the written cells that held something else, with what they held and what they hold."""
    left: list[tuple[ListedRow, str]] = field(default_factory=list)
    """The rows that were left alone, each with the reason."""
    unlisted: list[Student] = field(default_factory=list)


def term_score(grade: TermGrade) -> Score:
    if grade.pending:
        return Score(None, ", ".join(map(_with_week, grade.pending)))
    return Score(grade.earned / grade.possible) if grade.possible else Score(None, _("No week counts"))


def week_score(grade: WeekGrade) -> Score:
    if grade.points is None:
        return Score(None, _with_week(grade))
    return Score(grade.points / (grade.full or 1))


def _with_week(grade: WeekGrade) -> str:
    return f"{grade.week.prompt.label} {State(grade.state).label}"


def fill_sheet(
    file: File,
    tab: str,
    rows: Sequence[ListedRow],
    column: int,
    scores: Mapping[Student, Score],
    *,
    language: str,
    out_of: float,
    decimals: int,
    trusts_ids: bool,
) -> Filling:
    students, listed = {student.code: student for student in scores}, {row.code for row in rows}
    filling = Filling(unlisted=[student for student in scores if student.code not in listed])
    numbers = {}
    for row in rows:
        if row.code is None:
            filling.left.append((row, _("No student here has this id")))
        elif row.has_other_name and not trusts_ids:
            filling.left.append((row, _("Here this id belongs to %(name)s") % {"name": students[row.code].name}))
        elif (score := scores[students[row.code]]).share is None:
            filling.left.append((row, score.why_none))
        else:
            numbers[row.row.number] = _rounded(score.share * out_of, decimals)
    filling.data, formulas = fill_column(file, tab, column, numbers, language)
    for row in rows:
        if row.row.number in formulas:
            filling.left.append((row, _("The cell holds a formula")))
        elif new := numbers.get(row.row.number):
            filling.written.append((row, new))
            if (old := row.row.cell(column).strip()) not in ("", "-", new):
                filling.replaced.append((row, old, new))
    return filling


def _rounded(value: float, decimals: int) -> str:
    return f"{Decimal(f'{value:.8f}').quantize(Decimal(10) ** -decimals, ROUND_HALF_UP).normalize():f}"
