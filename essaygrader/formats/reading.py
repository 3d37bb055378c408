"""What every upload shares, be it essays, a roster or scores: choosing the sheet and its columns."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from essaygrader.formats import limits
from essaygrader.formats.cleaning import shortened
from essaygrader.formats.errors import FormatError, Message, gettext_noop
from essaygrader.formats.headers import HeaderKind, fold, simplify
from essaygrader.formats.questions import Ambiguity
from essaygrader.formats.records import Record, no_students, read_records, student_id
from essaygrader.formats.sheets import (
    Column,
    ColumnRole,
    Sheet,
    id_columns,
    lay_out,
    likely_id_columns,
    likely_name_columns,
    name_columns,
)
from essaygrader.formats.sources import Sources
from essaygrader.formats.student_files import sheet_of

PERSONAL = re.compile(
    r"生年月日|誕生|年齢|性別|住所|郵便|〒|電話|連絡|保護者|パスワード|備考|メモ|配慮|障[害が]|国籍"
    r"|birth|\b(age|sex|tel)\b|gender|address|post(al)? ?code|phone|password|note|remark|nationality"
)
EXAMPLE_SHEET = re.compile(r"\[[^\[]*(例|見本|サンプル|example|sample)[^\[]*\]$", re.IGNORECASE)


@dataclass(frozen=True)
class Purpose:
    """How one kind of upload finds its values."""

    value_columns: Callable[[Sheet], list[Column]]
    no_values: str = ""
    """The message for a sheet without any; empty if it needs none."""
    keys: Mapping[HeaderKind, ColumnRole] = field(default_factory=dict)
    """The columns that may give a student several rows."""
    tells_apart: bool = False
    """Whether rows with one id and different names stay apart, for the caller to ask whose each is."""
    most_essays: int | None = None
    keeps_details: bool = False


ROSTER = Purpose(lambda sheet: [], tells_apart=True, keeps_details=True)


@dataclass(frozen=True)
class Choices:
    """What the user has set in the preview. The rest is worked out."""

    sheet: int | None = None
    header_row: int | None = None
    roles: Mapping[int, ColumnRole] | None = None
    id_part: int | None = None
    """Which of `parts_of(example_path(documents))` is the student id."""
    known_ids: Collection[str] = ()
    """Those of the exam's students, which are preferred in file names."""


@dataclass
class Reading:
    """An upload as it would be imported once the offer of every question is accepted."""

    sheet_names: list[str]
    sheet_index: int
    sheet: Sheet
    roles: dict[int, ColumnRole]
    records: list[Record] = field(default_factory=list)
    questions: list[Ambiguity] = field(default_factory=list)

    def columns(self, role: ColumnRole) -> list[Column]:
        return [column for column in self.sheet.columns if self.roles.get(column.index, ColumnRole.IGNORED) is role]

    def insist(self, accepted: Collection[str] = ()) -> None:
        """Where nobody can be asked, what is ambiguous is refused."""
        for question in self.questions:
            if question.offer is None or question.code not in accepted:
                raise question.problem


def read(sources: Sources, purpose: Purpose, choices: Choices) -> Reading:
    reading = _choose_sheet(sources, purpose, choices)
    if sources.unreadable:
        problem = FormatError(
            gettext_noop("Files that cannot be read (%(count)s): %(problems)s"),
            count=len(sources.unreadable),
            problems=sources.unreadable,
        )
        reading.questions.append(Ambiguity("unreadable", problem, Message(gettext_noop("Leave these files out"))))
    _guess_roles(reading, purpose)
    chosen: dict[int, ColumnRole] = {
        index: role for index, role in (choices.roles or {}).items() if role is not ColumnRole.IGNORED
    }
    if choices.roles is not None and chosen != reading.roles:
        reading.roles = chosen
        reading.questions = [question for question in reading.questions if question.code != "guessed"]

    headers = [shortened(column.header, 30) for column in reading.sheet.columns if column.header] or "-"
    if not reading.sheet.rows:
        reading.questions.append(no_students(reading.sheet))
    elif not reading.columns(ColumnRole.ID):
        reading.questions.append(Ambiguity("no_id", _no_id(reading.sheet)))
    elif purpose.no_values and not reading.columns(ColumnRole.VALUE):
        reading.questions.append(Ambiguity("no_values", FormatError(purpose.no_values, headers=headers)))
    else:
        if purpose.most_essays:
            filled = [column for column in reading.columns(ColumnRole.VALUE) if column.sample]
            limits.check_essays(len(reading.sheet.rows) * len(filled), purpose.most_essays)
        reading.records = read_records(reading.sheet, reading.roles, reading.questions, purpose.tells_apart)
    return reading


def _no_id(sheet: Sheet) -> FormatError:
    if not sheet.name:
        return FormatError(
            gettext_noop(
                "No student id was found in the file names, such as %(name)s. Name them like 00123_name.docx."
            ),
            name=sheet.rows[0].source,
        )
    return FormatError(gettext_noop("No header, such as 学籍番号 or student_id, marks the column of student ids."))


def _choose_sheet(sources: Sources, purpose: Purpose, choices: Choices) -> Reading:
    sheets = [lay_out(table) for table in sources.tables]
    about_files: list[Ambiguity] = []
    if sources.documents:
        files, about_files = sheet_of(sources.documents, sources.names, choices.known_ids, choices.id_part)
        sheets.append(files)
    with_ids = [index for index, sheet in enumerate(sheets) if id_columns(sheet)]
    usable = [index for index in with_ids if not purpose.no_values or purpose.value_columns(sheets[index])]
    usable = [index for index in usable if not EXAMPLE_SHEET.search(sheets[index].name)] or usable
    if len(usable) > 1 and (together := _join([sheets[index] for index in usable])):
        usable = [len(sheets)]
        sheets.append(together)
    # A sheet whose headers are unknown may hold essays too, and is never passed over in silence.
    unknown = [
        index
        for index, sheet in enumerate(sheets)
        if index not in with_ids and len(sheet.rows) > 1 and likely_id_columns(sheet) and purpose.value_columns(sheet)
    ]
    candidates = usable + [index for index in unknown if not usable or sheets[index].header_row == 0]
    fullest = max(range(len(sheets)), key=lambda index: len(sheets[index].rows))
    index = (candidates or with_ids or [fullest])[0]
    if choices.sheet is not None and 0 <= choices.sheet < len(sheets):
        index = choices.sheet

    sheet = sheets[index]
    if choices.header_row not in (None, sheet.header_row) and index < len(sources.tables):
        sheet = lay_out(sources.tables[index], choices.header_row)
    reading = Reading([each.name for each in sheets], index, sheet, {}, questions=[] if sheet.name else about_files)
    if len(candidates) > 1:
        problem = FormatError(
            gettext_noop("The upload has several tables that cannot be read as one: %(names)s. Import one at a time."),
            names=[sheets[index].name or Message(gettext_noop("the students' files")) for index in candidates],
        )
        reading.questions.append(Ambiguity("sheets", problem, Message(gettext_noop("Import only the chosen table"))))
    return reading


def _join(sheets: list[Sheet]) -> Sheet | None:
    """A sheet for each class is one table: the same headers, and no student on two of them."""
    layouts = {tuple((column.index, simplify(column.header)) for column in sheet.columns) for sheet in sheets}
    ids = [
        {student_id(row, columns) for row in sheet.rows} - {""} for sheet in sheets if (columns := id_columns(sheet))
    ]
    if len(layouts) > 1 or sum(map(len, ids)) > len(set().union(*ids)):
        return None
    rows = [row._replace(source=sheet.name) for sheet in sheets for row in sheet.rows]
    columns = [
        replace(same[0], sample=[cell for column in same for cell in column.sample])
        for same in zip(*(sheet.columns for sheet in sheets), strict=True)
    ]
    return replace(sheets[0], name=" + ".join(sheet.name for sheet in sheets), columns=columns, rows=rows)


def _detail_columns(sheet: Sheet) -> list[Column]:
    """What is personal, and of no use in marking, is kept only if the teacher asks for it."""
    useless = (HeaderKind.SERIAL, HeaderKind.EMAIL, HeaderKind.ACCOUNT, HeaderKind.MEMBERSHIP)
    named = [column for column in sheet.columns if column.header and column.sample and column.meaning not in useless]
    short = [column for column in named if max(map(len, column.sample)) <= limits.MAX_DETAIL_CHARACTERS]
    return [column for column in short if not PERSONAL.search(fold(column.header))][: limits.MAX_DETAILS]


def _guess_roles(reading: Reading, purpose: Purpose) -> None:
    sheet = reading.sheet
    ids, names = id_columns(sheet), name_columns(sheet)
    if not ids and (ids := likely_id_columns(sheet)):
        names = names or likely_name_columns(sheet)
        offer = Message(gettext_noop("The columns are right as they are set here"))
        reading.questions.append(Ambiguity("guessed", _no_id(sheet), offer))
    elif ids and (twins := [c for c in sheet.having(ids[0].meaning) if c.sample and c.sample != ids[0].sample]):
        problem = FormatError(
            gettext_noop("More than one column may hold the student ids, and they differ: %(headers)s."),
            headers=[column.header for column in ids[:1] + twins],
        )
        offer = Message(gettext_noop("The columns are right as they are set here"))
        reading.questions.append(Ambiguity("guessed", problem, offer))

    values = purpose.value_columns(sheet)
    details = _detail_columns(sheet) if purpose.keeps_details else []
    found = [
        (ColumnRole.DETAIL, details),
        *((role, sheet.first_filled(meaning)) for meaning, role in purpose.keys.items()),
        (ColumnRole.TIME, sheet.first_filled(HeaderKind.FINISHED, HeaderKind.STARTED)),
        (ColumnRole.VALUE, values),
        (ColumnRole.NAME, names),
        (ColumnRole.ID, ids),
    ]
    reading.roles = {column.index: role for role, columns in found for column in columns}
