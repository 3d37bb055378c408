"""Which files can be exported, and making one."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.writing import write_csv, write_xlsx
from essaygrader.history.models import Action, Event
from essaygrader.results.exports import tables
from essaygrader.results.exports.folder import data_folder

ROWS_PER_SHEET = 1_000_000  # Excel holds little more.
TABLE_TYPES = ("csv", "xlsx")
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


class Export(NamedTuple):
    title: Promise
    description: Promise
    table: Callable[[Sequence[Prompt], User], tables.Table] | None = None
    """None for the data folder."""

    @property
    def extensions(self) -> tuple[str, ...]:
        return TABLE_TYPES if self.table else ("zip",)


EXPORTS = {
    "full": Export(
        _("Essays and all scores"),
        _("A row per essay: its text, each rater's marks and comments, the final score and the machine's."),
        tables.full_table,
    ),
    "gradebook": Export(
        _("Gradebook"),
        _("A row per student: final scores for each prompt and axis, points and the total."),
        tables.gradebook_table,
    ),
    "ratings": Export(
        _("Every rating"), _("A row per essay, rater and axis, for your own analysis."), tables.ratings_table
    ),
    "statistics": Export(
        _("Agreement statistics"), _("QWK and the other statistics, for each prompt and axis."), tables.statistics_table
    ),
    "anonymised": Export(
        _("Anonymised data"),
        _("Essays and marks for research, shuffled and without names or ids. Read them through before you share them."),
    ),
}


class ExportedFile(NamedTuple):
    name: str
    content_type: str
    content: bytes


def export_file(exams: Sequence[Exam], export: Export, extension: str, actor: User) -> ExportedFile:
    """What this person may see of these exams. It is recorded in each one's history, even if that is locked."""
    prompts = list(Prompt.objects.filter(exam__in=exams).select_related("exam").order_by("exam_id", "number"))
    if export.table:
        return table_file(exams, str(export.title), extension, export.table(prompts, actor), actor)
    return recorded_file(exams, str(export.title), extension, data_folder(prompts, actor), actor)


def table_file(exams: Sequence[Exam], title: str, extension: str, table: tables.Table, actor: User) -> ExportedFile:
    content = write_csv(table) if extension == "csv" else _workbook(title, table)
    return recorded_file(exams, title, extension, content, actor)


def recorded_file(exams: Sequence[Exam], title: str, extension: str, content: bytes, actor: User) -> ExportedFile:
    source = exams[0].title if len(exams) == 1 else gettext("Several exams")
    name = f"{safe_name(source)}_{safe_name(title)}_{timezone.localdate():%Y%m%d}.{extension}"
    record_export(exams, name, actor)
    return ExportedFile(name, CONTENT_TYPES[extension], content)


def record_export(exams: Sequence[Exam], name: str, actor: User) -> None:
    Event.objects.bulk_create(
        Event(exam_id=exam.pk, actor=actor, action=Action.EXPORTED, subject=name) for exam in exams
    )


def _workbook(title: str, table: tables.Table) -> bytes:
    header = next(table)
    sheets = {title: [header, *islice(table, ROWS_PER_SHEET)]}
    while more := list(islice(table, ROWS_PER_SHEET)):
        sheets[f"{title} {len(sheets) + 1}"] = [header, *more]
    return write_xlsx(sheets)


def safe_name(words: str) -> str:
    """Letters and digits alone, and few enough for any file system."""
    return "-".join(re.findall(r"\w+", words))[:50].strip("-") or "exam"
