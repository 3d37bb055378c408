"""A registrar's or an LMS's own list of students: which student each row is, and where their score belongs."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.archives import Budget, File
from essaygrader.formats.cleaning import clean_name
from essaygrader.formats.errors import FormatError, gettext_noop
from essaygrader.formats.filling import check_fillable
from essaygrader.formats.headers import HeaderKind, fold, simplify
from essaygrader.formats.matching import is_same_name, respelled
from essaygrader.formats.records import EXAMPLE, FOOTER, student_id
from essaygrader.formats.sheets import IDS, Column, Sheet, id_columns, lay_out, looks_like_id, name_columns
from essaygrader.formats.tables import TableRow, read_tables

PARTICIPANT = re.compile(r"(?:participant|参加者) ?(\d+)", re.IGNORECASE)
"""How Moodle's grading worksheet writes the number that the folders of its zip have."""
MAXIMUM = ("maximumgrade", "最大評点")
TRIED_ROWS = 300


class GradeSheet(NamedTuple):
    title: str
    """Its tab's name. Empty for a CSV."""
    sheet: Sheet


class ListedRow(NamedTuple):
    row: TableRow
    written_id: str
    name: str
    code: str | None
    """The known student who has that id."""
    has_other_name: bool


def read_grade_sheets(file: File, language: str) -> list[GradeSheet]:
    limits.check_upload_size(len(file.data))
    check_fillable(file)
    tables = [table for table in read_tables(file, language, Budget()) if table.rows]
    limits.check_files(len(tables), limits.MAX_TABLES)
    if sheets := [GradeSheet(table.tab, sheet) for table in tables if (sheet := lay_out(table)).rows]:
        return sheets
    raise FormatError(gettext_noop("%(name)s lists no students."), name=file.name)


def id_choices(sheet: Sheet) -> list[list[Column]]:
    """Each column alone, after whatever the headers suggest, which may be year, class and number together."""
    named = id_columns(sheet)
    return [named] * bool(named) + [[column] for column in sheet.columns if column.sample and [column] != named]


def likeliest_ids(sheet: Sheet, names: Mapping[str, str]) -> tuple[int, list[Column]]:
    """The columns that match the most students, and how many. Row numbers and scores match only by chance."""
    first_rows = sheet.rows[:TRIED_ROWS]

    def matches(columns: list[Column]) -> int:
        written = {student_id(row, columns) for row in first_rows}
        return len(set(_known_ids(written, names).values()))

    first, *others = id_choices(sheet)
    fit = [first, *(each for each in others if each[0].meaning in (None, *IDS))]
    return max(((matches(columns), columns) for columns in fit), key=lambda pair: pair[0])


def listed_rows(sheet: Sheet, ids: list[Column], names: Mapping[str, str]) -> list[ListedRow]:
    """`names` are the known students', by id. Totals and notes below the table are left out."""
    written = [student_id(row, ids) for row in sheet.rows]
    known, parts = _known_ids(set(written), names), name_columns(sheet)
    listed = []
    for row, text in zip(sheet.rows, written, strict=True):
        code, name = known.get(text), clean_name(" ".join(row.cell(part.index) for part in parts))
        is_note = FOOTER.fullmatch(fold(text or name)) or EXAMPLE.fullmatch(text)
        if code or ((name or looks_like_id(text)) and not is_note):
            differs = bool(code and name and names[code]) and not is_same_name(name, names[code or ""])
            listed.append(ListedRow(row, text, name, code, differs))
    return listed


def _known_ids(written: set[str], names: Mapping[str, str]) -> dict[str, str]:
    """An id may have lost its zeros or its case, or be the first half of an e-mail address."""
    bare = {text: found[1] if (found := PARTICIPANT.fullmatch(text)) else text.partition("@")[0] for text in written}
    spelled = respelled([*written, *bare.values()], names) | {code: code for code in names}
    exact = written & names.keys()
    found_codes = {text: spelled.get(text) or spelled.get(bare[text]) for text in written}
    # Where the sheet has both 0123 and 123, they are two people.
    return {text: code for text, code in found_codes.items() if code and (text == code or code not in exact)}


def score_column(sheet: Sheet) -> Column | None:
    """The one column that is headed as a score, unless it has scores already."""
    empty = [column for column in sheet.having(HeaderKind.SCORE) if not column.sample]
    return empty[0] if len(empty) == 1 else None


def stated_maximum(sheet: Sheet) -> float | None:
    """Moodle's worksheet says what its grades are out of."""
    cells = Counter(cell for each in sheet.columns if simplify(each.header) in MAXIMUM for cell in each.sample)
    usual = max(cells, key=cells.__getitem__, default="")
    return float(usual) if re.fullmatch(r"[1-9]\d{0,3}(\.\d+)?", usual, re.ASCII) else None


def participants(sheet: Sheet, names: Mapping[str, str]) -> dict[str, str]:
    """By student id, their number in a Moodle assignment, from its grading worksheet."""
    found = {}
    for listed in listed_rows(sheet, likeliest_ids(sheet, names)[1], names):
        number = next(filter(None, (PARTICIPANT.fullmatch(fold(cell)) for cell in listed.row.cells)), None)
        if listed.code and number and not listed.has_other_name:
            found[listed.code] = number[1]
    return found
