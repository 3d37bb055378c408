"""A sheet's rows as one record per student. No row that holds anything is dropped without a question."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.cleaning import clean_essay, clean_id, clean_name
from essaygrader.formats.errors import FormatError, Message, gettext_noop
from essaygrader.formats.headers import HeaderKind, fold
from essaygrader.formats.matching import is_same_name
from essaygrader.formats.questions import Ambiguity
from essaygrader.formats.sheets import Column, ColumnRole, Sheet, looks_like_id, mostly
from essaygrader.formats.tables import TableRow

# What exports and people write below the last student.
FOOTER = re.compile(
    r"#(end|\s.*)|※.*"
    r"|以上\s*\d+\s*[名人件]|(総?合?計|小計|(全体?|グループ)?平均点?|以上|人数"
    r"|totals?|(overall |group )?average|mean|end)([\s:(].*)?",
    re.DOTALL,
)
EXAMPLE = re.compile(r"\W?(記入|入力)?例(\W.*)?")
STAFF = re.compile(r"教員|教師|補助者|管理者|teacher|instructor|assistant|^ta$")
# Ways to make Excel keep an id's zeros, and the .0 that a script adds.
WRAPPED_ID = re.compile(r"""=\"(.*)\"|'(\d+)|(\d+)\.0+""")
SPOILED_ID = re.compile(r"\d(\.\d+)?e\+\d+|#[A-Z/0]+[!?A]", re.IGNORECASE)
# What Excel makes of 1-2 or 1-2-15.
DATE_ID = re.compile(
    r"\d{4}/\d\d?/\d\d?|\d\d?/\d\d?/\d{4}|\d{4}-\d\d-\d\d \d\d:|\d月\d\d?日|^\d{4}年\d\d?月$"
    r"|^(\d\d?-)?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d\d?)*$"
)
MOST_NAMES = 50
SEAT_PART = re.compile(r"^0+(?=\d)|(年生?|組|番)$")


class Record(NamedTuple):
    student_id: str
    name: str
    prompt: str
    rater: str
    values: list[str]
    row: TableRow
    sources: Sequence[TableRow] = ()
    """Where several rows were merged, the one that each value came from."""


def student_id(row: TableRow, columns: list[Column]) -> str:
    """Year, class and number are joined as 1-2-15. Empty if any part is missing."""
    parts = [clean_id(row.cell(column.index)) for column in columns]
    parts = [wrapped[wrapped.lastindex or 0] if (wrapped := WRAPPED_ID.fullmatch(part)) else part for part in parts]
    if len(parts) > 1:
        parts = [SEAT_PART.sub("", part).replace("年", "-") for part in parts]
    return "-".join(parts) if all(parts) else ""


def no_students(sheet: Sheet) -> Ambiguity:
    template = gettext_noop(
        "%(name)s has no students in it. Fill in a row for each student, save it, and upload it again."
    )
    return Ambiguity("empty", FormatError(template, name=sheet.name or sheet.rows[0].source))


def read_records(
    sheet: Sheet, roles: Mapping[int, ColumnRole], questions: list[Ambiguity], tells_apart: bool
) -> list[Record]:
    """Adds to `questions` whatever is ambiguous."""
    columns = {
        role: [column for column in sheet.columns if roles.get(column.index, ColumnRole.IGNORED) is role]
        for role in ColumnRole
    }
    ids, values = columns[ColumnRole.ID], columns[ColumnRole.VALUE]
    membership = sheet.having(HeaderKind.MEMBERSHIP)
    ids_are_codes = mostly(map(looks_like_id, ids[-1].sample))
    records, orphans = [], []
    for row in sheet.rows:
        if any(STAFF.search(fold(row.cell(column.index))) for column in membership):
            continue
        record = Record(
            student_id(row, ids),
            _name(row, columns[ColumnRole.NAME]),
            _label(row, columns[ColumnRole.PROMPT]),
            _label(row, columns[ColumnRole.RATER]),
            [clean_essay(row.cell(column.index)) for column in values],
            row,
        )
        if _is_no_student(record):
            continue
        if _is_sound(record, ids_are_codes):
            records.append(record)
        elif record.student_id or record.name or any(record.values) or not row.number:
            orphans.append(row)

    limits.check_students(len({record.student_id for record in records}))
    if spoiled := [record.row.place(ids[0].index) for record in records if SPOILED_ID.fullmatch(record.student_id)]:
        template = gettext_noop(
            "A spreadsheet has turned the student id into an error or a number like 1.23E+11 in %(places)s. "
            "Format the column as text, and enter the ids again."
        )
        questions.append(Ambiguity("spoiled", FormatError(template, places=spoiled)))
    if dates := [record.row.place(ids[0].index) for record in records if DATE_ID.search(record.student_id)]:
        template = gettext_noop(
            "A spreadsheet has turned the student id into a date in %(places)s. "
            "Format the column as text, and enter the ids again."
        )
        questions.append(Ambiguity("spoiled", FormatError(template, places=dates)))
    if sheet.header_row and records and looks_like_id(records[0].student_id):
        length = len(records[0].student_id)
        orphans += [
            row
            for row in sheet.above
            if looks_like_id(code := student_id(row, ids)) and len(code) == length and sum(map(bool, row.cells)) > 1
        ]
    if orphans:
        template = gettext_noop("No student id was found for %(places)s (%(count)s in all).")
        problem = FormatError(template, places=[row.place() for row in orphans], count=len(orphans))
        questions.append(Ambiguity("orphans", problem, Message(gettext_noop("Leave these out"))))
    elif not records:
        questions.append(no_students(sheet))
    if shifted := [record.row.place() for record in records if "。" in record.name and record.row.number]:
        problem = FormatError(gettext_noop("A sentence stands in place of the name in %(places)s."), places=shifted)
        questions.append(Ambiguity("shifted", problem, Message(gettext_noop("The cell is right as it is"))))
    if sheet.delimiter:
        _check_splitting(sheet, columns, records, questions)
    return _without_repeats(records, columns[ColumnRole.TIME], questions, tells_apart)


def _name(row: TableRow, columns: list[Column]) -> str:
    if len(columns) == 2 and {column.meaning for column in columns} == {HeaderKind.FAMILY_NAME, HeaderKind.GIVEN_NAME}:
        first = HeaderKind.GIVEN_NAME if row.cell(columns[0].index).isascii() else HeaderKind.FAMILY_NAME
        columns = sorted(columns, key=lambda column: column.meaning is not first)
    return clean_name(_label(row, columns))


def _label(row: TableRow, columns: list[Column]) -> str:
    return clean_essay(" ".join(row.cell(column.index).strip() for column in columns))


def _is_no_student(record: Record) -> bool:
    if EXAMPLE.fullmatch(record.student_id):
        return True
    if not record.row.number or looks_like_id(record.student_id):
        return False
    first = next(filter(str.strip, record.row.cells))
    has_words = any(re.match(r"[^\W\d]", value) for value in record.values)
    return bool(FOOTER.fullmatch(fold(first))) and not has_words


def _is_sound(record: Record, ids_are_codes: bool) -> bool:
    """Not so the rest of an essay whose line break was not quoted, or a remark below the table."""
    code = record.student_id
    if not code or len(code) > limits.MAX_ID_CHARACTERS or re.search("[。、]", code):
        return False
    return not ids_are_codes or looks_like_id(code) or bool(record.name) or any(record.values)


def _check_splitting(
    sheet: Sheet, columns: Mapping[ColumnRole, list[Column]], records: list[Record], questions: list[Ambiguity]
) -> None:
    """Quotes that are missing cut an answer short, and quotes that close too late swallow rows."""
    unread = [column.index for column in columns[ColumnRole.IGNORED] if column.index >= sheet.width > 0]
    if cut := [record.row.place() for record in records if any(record.row.cell(index).strip() for index in unread)]:
        template = gettext_noop(
            "There are more cells than headers in %(places)s. If a cell has the separator in it, put it in quotes."
        )
        offer = Message(gettext_noop("Leave the extra cells out"))
        questions.append(Ambiguity("ragged", FormatError(template, places=cut), offer))
    if records and len(example := records[0].student_id) > 2 and looks_like_id(example):
        shape = re.sub(r"\d", r"\\d", re.escape(example))
        inner_row = re.compile(rf"\n{shape}{sheet.delimiter}(?! |\d{{3}}\b)")
        if swallowed := [record.row.place() for record in records if any(map(inner_row.search, record.values))]:
            template = gettext_noop("A quotation mark in %(places)s seems to take in the rows of other students.")
            offer = Message(gettext_noop("The cell is right as it is"))
            questions.append(Ambiguity("swallowed", FormatError(template, places=swallowed), offer))


def _without_repeats(
    records: list[Record], times: list[Column], questions: list[Ambiguity], tells_apart: bool
) -> list[Record]:
    groups = defaultdict(list)
    for record in records:
        groups[record.student_id.casefold(), record.prompt, record.rater].append(record)
    repeated = [group for group in groups.values() if len(group) > 1]
    if not repeated:
        return records
    from essaygrader.formats.timestamps import chronological, day_orders  # Few uploads need it.

    orders = day_orders(_label(record.row, times) for record in records)
    by_time, resubmitted, strangers = bool(times), [], []
    for group in repeated:
        code, places = group[0].student_id, [each.row.place() for each in group]
        stamps = [_label(each.row, times) for each in group]
        order = chronological(stamps, orders)
        by_time &= order is not None and stamps.count(stamps[order[-1]]) == 1
        people = _by_name([group[index] for index in order] if order else group)
        if len(people) > 1:
            strangers.append(Message("%(id)s (%(places)s)", id=code, places=[_merged(each).name for each in people]))
        if not tells_apart:
            people = [[group[index] for index in order] if order else list(group)]
        if len(people) < len(group):
            resubmitted.append(Message("%(id)s (%(places)s)", id=code, places=places))
        group[:] = map(_merged, people)
    if resubmitted:
        template = gettext_noop("The same student id appears more than once: %(ids)s (%(count)s in all).")
        if by_time:
            offer = gettext_noop("Keep each student's latest submission that is not blank")
        else:
            offer = gettext_noop("Keep each student's latest row that is not blank (the last, where no time tells)")
        questions.append(
            Ambiguity("repeats", FormatError(template, ids=resubmitted, count=len(resubmitted)), Message(offer))
        )
    if strangers:
        template = gettext_noop("One id has different names, so someone may have mistyped theirs: %(ids)s.")
        offer = gettext_noop("They are the same student")
        questions.append(Ambiguity("strangers", FormatError(template, ids=strangers), Message(offer)))
    return [record for group in groups.values() for record in group]


def _by_name(records: list[Record]) -> list[list[Record]]:
    """Each person's rows, with whoever submitted last at the end. A row without a name goes with the one before."""
    people: list[list[Record]] = []
    names: list[str] = []
    for record in records:
        recent = range(len(people) - 1, max(len(people) - MOST_NAMES, 0) - 1, -1)
        same = next((n for n in recent if not record.name or not names[n] or is_same_name(record.name, names[n])), None)
        rows, name = ([], "") if same is None else (people.pop(same), names.pop(same))
        rows.append(record)
        people.append(rows)
        names.append(name or record.name)
    return people


def _merged(records: list[Record]) -> Record:
    """A resubmission may answer only some prompts, so each value is the latest that is not blank."""
    latest = [
        next((each for each in reversed(records) if each.values[index] not in ("", "-")), records[-1])
        for index in range(len(records[0].values))
    ]
    values = [each.values[index] for index, each in enumerate(latest)]
    last = next((each for each in reversed(records) if set(each.values) - {"", "-"}), records[-1])
    name = last.name or next((each.name for each in records if each.name), "")
    return last._replace(name=name, values=values, sources=[each.row for each in latest])
