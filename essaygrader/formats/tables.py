"""Workbooks and delimited text as numbered rows of text."""

import csv
import io
import json
import re
import subprocess
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.archives import Budget, File, Kind
from essaygrader.formats.decoding import decode
from essaygrader.formats.errors import FormatError, Message, damaged, gettext_noop, locked
from essaygrader.formats.headers import HEADER_ROWS, meaning_of
from essaygrader.formats.isolation import run_reader
from essaygrader.formats.writing import OUR_CSV_START, unguard

DELIMITERS = "\t,;"
WORKBOOK_SECONDS = 30

csv.field_size_limit(limits.MEGABYTE)


class TableRow(NamedTuple):
    number: int
    """As a spreadsheet numbers it; 0 when the row stands for a student's file."""
    cells: list[str]
    source: str = ""
    """The file or sheet, where the number alone would not say which row is meant."""

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def place(self, index: int | None = None) -> Message:
        """Where to look for this row, or for one of its cells."""
        if not self.number:
            return Message("%(source)s", source=self.source)
        if index is None:
            place = Message(gettext_noop("row %(row)s"), row=self.number)
        else:
            place = Message(gettext_noop("cell %(cell)s"), cell=f"{column_letter(index)}{self.number}")
        return Message("%(place)s (%(source)s)", place=place, source=self.source) if self.source else place


@dataclass
class RawTable:
    name: str
    rows: list[TableRow]
    """Only those that hold something."""
    delimiter: str = ""
    """Given for text whose quoting may be faulty."""
    tab: str = ""
    """Its name in its workbook."""


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def read_tables(file: File, language: str, budget: Budget) -> list[RawTable]:
    """The one table in a text file, or the visible sheets of a workbook."""
    if file.kind is Kind.WORKBOOK:
        return _read_workbook(file, budget)
    if file.kind is not Kind.TEXT:
        raise FormatError(gettext_noop("This is not a table. Use an xlsx, xls, ods or CSV file."))
    text = re.sub(r"\r\n?", "\n", decode(file.data, language))
    if not text.strip(f"{DELIMITERS} \n"):  # As Excel saves a sheet whose cells were cleared.
        text = ""
    delimiter = find_delimiter(text)
    if max(map(text.count, (delimiter, '"', "\n"))) > 3 * limits.MAX_CELLS:
        raise limits.table_too_large()
    rows = _split(_check_quotes(text, delimiter), delimiter)
    if file.data.startswith(OUR_CSV_START):
        return [RawTable(file.name, [TableRow(row.number, list(map(unguard, row.cells))) for row in rows])]
    return [RawTable(file.name, rows, delimiter)]


def _split(text: str, delimiter: str) -> list[TableRow]:
    lines = (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))
    rows, cell_count, number = [], 0, 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter), 1):
            if "".join(cells).strip():
                rows.append(TableRow(number, cells))
                cell_count += len(cells)
            if max(len(rows), len(cells)) > limits.MAX_ROWS or cell_count + number > limits.MAX_CELLS:
                raise limits.table_too_large()
    except csv.Error as error:  # With the quotes checked, all that can go wrong is the size of a cell.
        raise limits.essays_too_long([TableRow(number + 1, []).place()]) from error
    return rows


def find_delimiter(text: str) -> str:
    """The one that gives the most known headers in a row, or else splits the most rows."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(text[:200_000], newline=None), delimiter=delimiter)
        split = [row[: limits.MAX_COLUMNS] for row in islice(filter(any, rows), HEADER_ROWS) if len(row) > 1]
        return max((sum(meaning_of(cell) is not None for cell in row) for row in split), default=0), len(split)

    return max(DELIMITERS, key=fit)


def _check_quotes(text: str, delimiter: str) -> str:
    """Refuse a quote that never closes, which would swallow the rows after it.

    An answer may also just begin with a quotation, as Excel leaves it in copied cells. That is quoted properly.
    """
    end = rf"(?![^{delimiter}\n])"
    quoted_cell = re.compile(
        rf'(?<![^{delimiter}\n]) *+(?:(?P<whole>"(?:[^"]++|"")*+") *+{end}'
        rf'|(?P<begun>"[^"{delimiter}\n]*+"(?!")[^{delimiter}\n]*+)|")'
    )

    def mend(cell: re.Match[str]) -> str:
        if cell["begun"]:
            return '"{}"'.format(cell["begun"].replace('"', '""'))
        if cell["whole"]:
            return cell["whole"]
        raise FormatError(
            gettext_noop('A quotation mark (") opens on line %(line)s and is not closed at the end of its cell.'),
            line=text.count("\n", 0, cell.start()) + 1,
        )

    return quoted_cell.sub(mend, text) if '"' in text else text


def _read_workbook(file: File, budget: Budget) -> list[RawTable]:
    size = len(file.data)
    if file.data.startswith(b"PK"):
        size = sum(member.file_size for member in file.archive.infolist())
    budget.spend(size)
    memory = 256 * limits.MEGABYTE + 8 * size
    try:
        run = run_reader("workbook_process", file.data, memory, seconds=WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise limits.table_too_large() from error
    if run.returncode:
        from essaygrader.formats.workbook_process import DAMAGED, LOCKED

        raise {LOCKED: locked, DAMAGED: damaged}.get(run.returncode, limits.table_too_large)()
    budget.spend(max(len(run.stdout) - size, 0))  # A text that many cells share is stored only once.
    sheets = {name: rows for name, rows in json.loads(run.stdout).items() if rows}
    return [
        RawTable(
            f"{file.name} [{name}]" if len(sheets) > 1 else file.name,
            [TableRow(int(number), cells) for number, cells in rows.items() if "".join(cells).strip()],
            tab=name,
        )
        for name, rows in sheets.items()
    ]
