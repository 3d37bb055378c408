"""A table with its header found, and what each of its columns is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from essaygrader.formats import limits
from essaygrader.formats.cleaning import clean_essay, clean_id
from essaygrader.formats.headers import HEADER_ROWS, HeaderKind, meaning_of, simplify
from essaygrader.formats.tables import RawTable, TableRow

ID_SHAPE = re.compile(r"[A-Za-z]{0,6}[-_]?\d[\dA-Za-z._-]*|[\w.+-]+@[\w.-]+", re.ASCII)
DATE_SHAPE = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?")
SEAT_SHAPE = re.compile(r"\d{1,3}番?")
IDS = (
    HeaderKind.STUDENT_ID,
    HeaderKind.CANDIDATE_ID,
    HeaderKind.SEAT,
    HeaderKind.PLAIN_ID,
    HeaderKind.ACCOUNT,
    HeaderKind.EMAIL,
)
MICROSOFT_FORMS = ("開始時刻", "完了時刻", "starttime", "completiontime")
SAMPLE = 500


class ColumnRole(StrEnum):
    """What a column becomes. Several columns of ids, or of names, are joined."""

    IGNORED = "ignored"
    ID = "id"
    NAME = "name"
    TIME = "time"
    PROMPT = "prompt"
    RATER = "rater"
    VALUE = "value"
    """An answer, or a score."""
    DETAIL = "detail"
    """A roster's further column, such as the department applied for."""


@dataclass
class Column:
    index: int
    header: str
    meaning: HeaderKind | None
    sample: list[str]
    """Its first cells that hold something."""


@dataclass
class Sheet:
    name: str
    header_row: int
    """The header's row number; 0 when there is none."""
    columns: list[Column]
    """Those that have a header or hold something."""
    rows: list[TableRow]
    above: list[TableRow] = field(default_factory=list)
    delimiter: str = ""
    width: int = 0
    """How many cells the header has, empty ones too."""

    def having(self, *meanings: HeaderKind | None) -> list[Column]:
        return [column for column in self.columns if column.meaning in meanings]

    def first_filled(self, *meanings: HeaderKind) -> list[Column]:
        """The first column that holds something, of the first of these meanings to have one."""
        return [column for meaning in meanings for column in self.having(meaning) if column.sample][:1]


def looks_like_id(cell: str) -> bool:
    if len(cell) > limits.MAX_ID_CHARACTERS:
        return False
    cell = clean_id(cell)
    return bool(ID_SHAPE.fullmatch(cell)) and not DATE_SHAPE.fullmatch(cell)


def mostly(facts: Iterable[object]) -> bool:
    answers = [bool(fact) for fact in facts]
    return sum(answers) * 2 > len(answers)


def lay_out(table: RawTable, header_row: int | None = None) -> Sheet:
    """Split a table at its header, which is looked for unless `header_row` gives its number."""
    if header_row is None:
        header_row = _find_header(table.rows[:HEADER_ROWS])
    above = [row for row in table.rows[:HEADER_ROWS] if row.number < header_row]
    header = next((row.cells for row in table.rows[:HEADER_ROWS] if row.number == header_row), [])
    rows = [row for row in table.rows if row.number > header_row and row.cells != header]
    width = len(header)

    filled = [cell for cell in header if cell.strip()]
    if rows and _is_second_header(header, rows[0]):
        header = _stack(header, rows.pop(0).cells)
    elif above and above[-1].number == header_row - 1 and len(set(filled)) < len(filled):
        header = _stack(above[-1].cells, header)

    samples: dict[int, list[str]] = {index: [] for index, cell in enumerate(header) if cell.strip()}
    for row in rows:
        for index, cell in enumerate(row.cells):
            if cell and not cell.isspace() and len(sample := samples.setdefault(index, [])) < SAMPLE:
                sample.append(cell)
        if len(samples) > limits.MAX_COLUMNS:
            raise limits.table_too_large()
    titles = dict(enumerate(map(clean_essay, header)))
    columns = [Column(i, titles.get(i, ""), meaning_of(titles.get(i, "")), samples[i]) for i in sorted(samples)]
    return Sheet(table.name, header_row, columns, rows, above, table.delimiter, width)


def _find_header(rows: list[TableRow]) -> int:
    def fit(row: TableRow) -> tuple[bool, int]:
        cells = list(islice(filter(str.strip, row.cells), limits.MAX_COLUMNS))
        meanings = [meaning for meaning in map(meaning_of, cells) if meaning]
        # One known word is little proof: it may be a title, or a student's answer "No".
        has_id = any(meaning in IDS for meaning in meanings)
        if len(meanings) < 2 and (any(map(looks_like_id, cells)) or (len(cells) < 2 and not has_id)):
            return False, 0
        return has_id, len(meanings)

    best = max(rows, key=fit, default=None)
    if best is not None and fit(best)[1]:
        return best.number
    first = next((row for row in rows if sum(map(bool, row.cells)) > 1), None)
    return first.number if first and not any(map(looks_like_id, first.cells)) else 0


def _is_second_header(header: list[str], row: TableRow) -> bool:
    """Whether a row divides the header's merged cells, as 理解力 and 論理性 under a rater's name."""
    under_ids = [row.cell(index) for index, cell in enumerate(header) if meaning_of(cell) in IDS]
    labels = {index: cell for index, cell in enumerate(row.cells) if cell.strip()}
    return (
        bool(under_ids)
        and not any(under_ids)
        and len(labels) > 1
        and all(len(cell) <= 20 and not clean_id(cell).isdigit() for cell in labels.values())
        and any(index >= len(header) or not header[index].strip() for index in labels)
    )


def _stack(upper: list[str], lower: list[str]) -> list[str]:
    """Two header rows as one. A merged cell above has its text only in its first column."""
    header, group = [], ""
    for index in range(max(len(upper), len(lower))):
        top, bottom = (cells[index].strip() if index < len(cells) else "" for cells in (upper, lower))
        group = top or group
        if meaning_of(bottom) in (None, HeaderKind.SCORE, HeaderKind.ANSWER, HeaderKind.QUESTION):
            header.append(f"{group} {bottom}".strip() if bottom else top)
        else:
            header.append(bottom)
    return header


def id_columns(sheet: Sheet) -> list[Column]:
    """The columns whose headers say that they tell students apart, from the surest kind down."""
    if found := sheet.first_filled(HeaderKind.STUDENT_ID, HeaderKind.CANDIDATE_ID):
        return found
    seat, school_class = sheet.first_filled(HeaderKind.SEAT, HeaderKind.SERIAL), sheet.first_filled(HeaderKind.CLASS)
    is_seat = bool(seat) and mostly(SEAT_SHAPE.fullmatch(clean_id(cell)) for cell in seat[0].sample)
    # Microsoft Forms numbers its responses under "ID", and writes "anonymous" where it has no address.
    numbers_responses = any(simplify(column.header) in MICROSOFT_FORMS for column in sheet.columns)
    plain = [
        column
        for column in sheet.first_filled(HeaderKind.PLAIN_ID)
        if not (numbers_responses and all(SEAT_SHAPE.fullmatch(cell) and cell[0] != "0" for cell in column.sample[:9]))
    ]
    accounts = [
        column
        for column in sheet.first_filled(HeaderKind.ACCOUNT) + sheet.first_filled(HeaderKind.EMAIL)
        if column.meaning is HeaderKind.ACCOUNT or any("@" in cell for cell in column.sample)
    ]
    if plain:
        return plain
    if seat and is_seat and school_class and seat[0].meaning is HeaderKind.SEAT:
        return sheet.first_filled(HeaderKind.YEAR) + school_class + seat
    if seat and (seat[0].meaning is HeaderKind.SEAT or not is_seat):
        return seat
    coded_names = [column for column in sheet.having(HeaderKind.NAME) if mostly(map(looks_like_id, column.sample))]
    if accounts or coded_names or not seat:
        return (accounts + coded_names)[:1]
    return sheet.first_filled(HeaderKind.YEAR) + school_class + seat if school_class else seat


def name_columns(sheet: Sheet) -> list[Column]:
    parts = sheet.first_filled(HeaderKind.FAMILY_NAME) + sheet.first_filled(HeaderKind.GIVEN_NAME)
    return parts if len(parts) == 2 else sheet.first_filled(HeaderKind.FULL_NAME, HeaderKind.NAME) or parts


def likely_id_columns(sheet: Sheet) -> list[Column]:
    """Without a header to go by: the column of codes that has the most different ones, then the longest."""
    codes = [column for column in sheet.having(None) if mostly(map(looks_like_id, column.sample))]
    return sorted(codes, key=lambda column: (-len(set(column.sample)), -len(column.sample[0])))[:1]


def likely_name_columns(sheet: Sheet) -> list[Column]:
    name = re.compile(r"[^\W\d_]{1,12}([ 　・][^\W\d_]{1,12}){1,2}|[一-鿿々ヶ豈-﫿]{2,6}")
    return [column for column in sheet.having(None) if mostly(name.fullmatch(cell) for cell in column.sample)][:1]
