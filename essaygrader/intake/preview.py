"""What the three kinds of preview share: the teacher's choices, the questions, and when an import may go ahead.

Nothing but the files is kept between requests. Each one reads them again, with the choices that the form sends.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext, gettext_lazy

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
from essaygrader.exams.words import id_name_in
from essaygrader.formats.cleaning import shortened
from essaygrader.formats.file_names import parts_of
from essaygrader.formats.headers import HeaderKind
from essaygrader.formats.reading import Choices, Reading
from essaygrader.formats.sheets import ColumnRole
from essaygrader.formats.sources import Sources, open_upload
from essaygrader.formats.student_files import example_path
from essaygrader.formats.tables import column_letter
from essaygrader.intake.identity import Claim, Register, Source
from essaygrader.intake.models import Upload
from essaygrader.intake.selects import Select, choose, digest, listed

FIRST_ROWS = 5
ROLE_NAMES = {
    ColumnRole.IGNORED: gettext_lazy("Not imported"),
    ColumnRole.ID: gettext_lazy("Student ID"),
    ColumnRole.NAME: gettext_lazy("Name"),
    ColumnRole.TIME: gettext_lazy("Time submitted"),
    ColumnRole.PROMPT: gettext_lazy("Which prompt"),
    ColumnRole.RATER: gettext_lazy("Which rater"),
    ColumnRole.DETAIL: gettext_lazy("Keep, to group results"),
}
PARTS_OF_A_FILE = {
    HeaderKind.STUDENT_ID: gettext_lazy("Number in the file name"),
    HeaderKind.FULL_NAME: gettext_lazy("Words in the file name"),
    HeaderKind.PROMPT: gettext_lazy("Prompt in the file name"),
    HeaderKind.OTHER: gettext_lazy("Folder"),
    HeaderKind.FINISHED: gettext_lazy("Time saved"),
    HeaderKind.ANSWER: gettext_lazy("Text of the file"),
}


class Confirmation(NamedTuple):
    """A question as the page shows it. Its key changes with its wording, so a tick answers only what was asked."""

    key: str
    problem: str
    offer: str
    is_accepted: bool


class Preview(ABC):
    """Reads an upload. `compare` then sets it against the exam, and `store` imports what `compare` found."""

    roles: Mapping[ColumnRole, Any]
    with_documents = False

    def __init__(self, upload: Upload, form: MultiValueDict[str, str]) -> None:
        self.upload, self.form = upload, form
        self.checks: list[Confirmation] = []
        self.figures: dict[str, int] = {}
        self.fingerprint = ""
        """Stands for what would be stored, so that nothing is imported but what the teacher was shown."""
        sources = open_upload(upload.files, upload.exam.language, with_documents=self.with_documents)
        self.example_path = example_path(sources.documents) if sources.documents else ""
        known_ids = set(upload.exam.students.values_list("code", flat=True)) if sources.documents else ()
        choices = replace(self._choices(), id_part=_number(self.id_parts.value), known_ids=known_ids)
        self.reading = self.read(sources, choices)
        self.is_table = self.reading.sheet_index < len(sources.tables)
        for question in self.reading.questions:
            self.ask(question.problem.render(gettext), question.offer.render(gettext) if question.offer else "")

    @abstractmethod
    def read(self, sources: Sources, choices: Choices) -> Reading: ...

    @abstractmethod
    def compare(self, exam: Exam) -> None: ...

    @abstractmethod
    def store(self, exam: Exam, actor: User) -> str:
        """Call it in the same `changing` as `compare`. It says what was done."""

    def ask(self, problem: str, offer: str = "") -> None:
        """Hold the import back until the offer is ticked. Without an offer, the problem itself must go."""
        key = digest(problem, offer)
        self.checks.append(Confirmation(key, problem, offer, bool(offer) and key in self.form.getlist("accept")))

    def ask_about(self, items: list[Any], problem: str, offer: str = "") -> None:
        """The same for a problem that lists its `items`, if there are any."""
        if items:
            self.ask(problem % {"items": listed(items), "count": len(items)}, offer)

    def select(self, name: str, options: Mapping[str, Any], default: str) -> Select:
        return choose(self.form, name, options, default)

    def identify(self, exam: Exam, claims: list[Claim], source: Source) -> None:
        """Make the `register`, and hold the import back until its doubts and its renamings are confirmed."""
        register = self.register = Register(exam, claims, self.form, source)
        self.other_names = [f"{doubt.holder} ≠ {doubt.claim.name}" for doubt in register.doubts if doubt.holder]
        unknown = [doubt.claim.code for doubt in register.doubts if not doubt.holder]
        is_open = any(not doubt.select.value for doubt in register.doubts)
        offer = "" if is_open else gettext("I have checked below who they are")
        problem = gettext("These ids come with another name than they have so far: %(items)s (%(count)s in all).")
        self.ask_about(self.other_names, problem, offer)
        if register.expects_known_ids:
            problem = gettext("These ids are not on the roster: %(items)s (%(count)s in all).")
        else:
            problem = gettext("These ids may be students who are here under another id: %(items)s (%(count)s in all).")
        self.ask_about(unknown, problem, offer)
        problem = gettext("These students' names or ids would change: %(items)s (%(count)s in all).")
        self.ask_about([f"{old} → {new}" for old, new in register.changes], problem, gettext("Change them"))

    @property
    def is_blocked(self) -> bool:
        return any(not check.offer for check in self.checks)

    @property
    def is_confirmed(self) -> bool:
        return all(check.is_accepted for check in self.checks) and self.form.get("fingerprint") == self.fingerprint

    @property
    def id_header(self) -> str:
        return next((column.header for column in self.reading.columns(ColumnRole.ID) if self.is_table), "")

    @property
    def id_heading(self) -> str:
        """What the ids will be called once this is imported."""
        exam = self.upload.exam
        return exam.id_name or id_name_in(self.id_header) or exam.id_heading

    @property
    def sheets(self) -> Select:
        names = {str(n): name or gettext("the students' files") for n, name in enumerate(self.reading.sheet_names)}
        return Select("sheet", names, str(self.reading.sheet_index))

    @property
    def id_parts(self) -> Select:
        """Where students' own files are read, the teacher may point at the id in one file's name."""
        parts = {str(index): part for index, part in enumerate(parts_of(self.example_path))}
        return self.select("id_part", {"auto": gettext("Work it out for each file")} | parts, "auto")

    @property
    def header_rows(self) -> Select:
        sheet = self.reading.sheet
        numbers = sorted({sheet.header_row, *(row.number for row in sheet.above + sheet.rows[:10])})
        rows = {str(number): gettext("row %(row)s") % {"row": number} for number in numbers}
        return Select("header_row", rows | {"0": gettext("No header")}, str(sheet.header_row))

    @property
    def columns(self) -> list[dict[str, Any]]:
        sheet, options = self.reading.sheet, {role.value: name for role, name in self.roles.items()}
        options[ColumnRole.ID.value] = self.id_heading
        return [
            {
                "letter": column_letter(column.index) if sheet.name else "",
                "header": column.header if sheet.name else PARTS_OF_A_FILE[column.meaning or HeaderKind.OTHER],
                "sample": [shortened(cell, 100) for cell in column.sample[:3]],
                "role": Select(
                    f"column-{column.index}", options, self.reading.roles.get(column.index, ColumnRole.IGNORED)
                ),
            }
            for column in sheet.columns
            if sheet.name or column.sample or column.index in self.reading.roles
        ]

    def _choices(self) -> Choices:
        """Another sheet has a header of its own, and another header or id has columns of its own."""
        sheet, header_row = (_number(self.form.get(name, "")) for name in ("sheet", "header_row"))
        if self.form.get("sheet") != self.form.get("shown_sheet"):
            return Choices(sheet)
        if sheet is None or any(
            self.form.get(name) != self.form.get(f"shown_{name}") for name in ("header_row", "id_part")
        ):
            return Choices(sheet, header_row)
        roles = {
            index: ColumnRole(str(role))
            for name, role in self.form.dict().items()
            if name.startswith("column-") and (index := _number(name[7:])) is not None and role in self.roles
        }
        return Choices(sheet, header_row, roles)


def roles_named(*roles: ColumnRole) -> dict[ColumnRole, Any]:
    return {role: ROLE_NAMES[role] for role in (ColumnRole.IGNORED, ColumnRole.ID, ColumnRole.NAME, *roles)}


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None
