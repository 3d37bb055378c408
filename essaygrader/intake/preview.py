"""What the three kinds of preview share: the teacher's choices, the questions, and when an import may go ahead.

Nothing but the files is kept between requests. Each one reads them again, with the choices that the form sends.
"""

import hashlib
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from django.utils.datastructures import MultiValueDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
from essaygrader.exams.words import id_name_in
from essaygrader.formats.errors import Message
from essaygrader.formats.headers import Meaning
from essaygrader.formats.reading import Choices, Reading
from essaygrader.formats.sheets import Role
from essaygrader.formats.sources import Sources, open_upload
from essaygrader.formats.tables import column_letter
from essaygrader.intake.models import Upload

FIRST_ROWS = 5
ROLE_NAMES = {
    Role.IGNORED: gettext_lazy("Not imported"),
    Role.ID: gettext_lazy("Student ID"),
    Role.NAME: gettext_lazy("Name"),
    Role.TIME: gettext_lazy("Time submitted"),
    Role.PROMPT: gettext_lazy("Which prompt"),
    Role.RATER: gettext_lazy("Which rater"),
}
PARTS_OF_A_FILE = {
    Meaning.STUDENT_ID: gettext_lazy("Number in the file name"),
    Meaning.FULL_NAME: gettext_lazy("Words in the file name"),
    Meaning.PROMPT: gettext_lazy("Prompt in the file name"),
    Meaning.OTHER: gettext_lazy("Folder"),
    Meaning.FINISHED: gettext_lazy("Time saved"),
    Meaning.ANSWER: gettext_lazy("Text of the file"),
}


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def listed(items: list[Any]) -> str:
    """The first few of what may be thousands."""
    return Message("%(items)s", items=items).render(gettext)


def respelled(codes: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each id, the one known id that differs from it only in letter case or in zeros that Excel drops."""

    def plain(code: str) -> str:
        return re.sub(r"^0+(?=\d)", "", code.casefold())

    spellings = defaultdict(list)
    for code in known:
        spellings[plain(code)].append(code)
    return {code: alike[0] for code in codes if len(alike := spellings[plain(code)]) == 1}


@dataclass
class Select:
    """A drop-down list. Django's own widget takes seconds to draw the thousands that a large class may need."""

    name: str
    options: Mapping[str, Any]
    value: str

    def markup(self) -> str:
        options = (
            f'<option value="{escape(key)}"{" selected" * (key == self.value)}>{escape(str(label))}</option>'
            for key, label in self.options.items()
        )
        return SafeString("".join(options))


class Check(NamedTuple):
    """A question as the page shows it. Its key changes with its wording, so a tick answers only what was asked."""

    key: str
    problem: str
    offer: str
    is_accepted: bool


class Preview(ABC):
    """Reads an upload. `compare` then sets it against the exam, and `store` imports what `compare` found."""

    roles: Mapping[Role, Any]
    with_documents = False

    def __init__(self, upload: Upload, form: MultiValueDict[str, str]) -> None:
        self.upload, self.form = upload, form
        self.checks: list[Check] = []
        self.figures: dict[str, int] = {}
        self.fingerprint = ""
        """Stands for what would be stored, so that nothing is imported but what the teacher was shown."""
        sources = open_upload(upload.files, upload.exam.language, with_documents=self.with_documents)
        self.reading = self.read(sources, self._choices())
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
        self.checks.append(Check(key, problem, offer, bool(offer) and key in self.form.getlist("accept")))

    def select(self, name: str, options: Mapping[str, Any], default: str) -> Select:
        chosen = self.form.get(name, "")
        return Select(name, options, chosen if chosen and chosen in options else default if default in options else "")

    @property
    def is_blocked(self) -> bool:
        return any(not check.offer for check in self.checks)

    @property
    def is_confirmed(self) -> bool:
        return all(check.is_accepted for check in self.checks) and self.form.get("fingerprint") == self.fingerprint

    @property
    def id_header(self) -> str:
        return next((column.header for column in self.reading.columns(Role.ID) if self.is_table), "")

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
    def header_rows(self) -> Select:
        sheet = self.reading.sheet
        numbers = sorted({sheet.header_row, *(row.number for row in sheet.above + sheet.rows[:10])})
        rows = {str(number): gettext("row %(row)s") % {"row": number} for number in numbers}
        return Select("header_row", rows | {"0": gettext("No header")}, str(sheet.header_row))

    @property
    def columns(self) -> list[dict[str, Any]]:
        sheet, options = self.reading.sheet, {role.value: name for role, name in self.roles.items()}
        options[Role.ID.value] = self.id_heading
        return [
            {
                "letter": column_letter(column.index) if sheet.name else "",
                "header": column.header if sheet.name else PARTS_OF_A_FILE[column.meaning or Meaning.OTHER],
                "sample": [cell[:100] for cell in column.sample[:3]],
                "role": Select(f"column-{column.index}", options, self.reading.roles.get(column.index, Role.IGNORED)),
            }
            for column in sheet.columns
            if sheet.name or column.sample or column.index in self.reading.roles
        ]

    def _choices(self) -> Choices:
        """Another sheet has a header of its own, and another header has columns of its own."""
        sheet, header_row = (_number(self.form.get(name, "")) for name in ("sheet", "header_row"))
        if self.form.get("sheet") != self.form.get("shown_sheet"):
            return Choices(sheet)
        if sheet is None or self.form.get("header_row") != self.form.get("shown_header_row"):
            return Choices(sheet, header_row)
        roles = {
            index: Role(str(role))
            for name, role in self.form.dict().items()
            if name.startswith("column-") and (index := _number(name[7:])) is not None and role in self.roles
        }
        return Choices(sheet, header_row, roles)


def roles_named(*roles: Role) -> dict[Role, Any]:
    return {role: ROLE_NAMES[role] for role in (Role.IGNORED, Role.ID, Role.NAME, *roles)}


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None
