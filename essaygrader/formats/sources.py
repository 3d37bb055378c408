"""The sheets that an upload offers: its tables, and its students' own files taken together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from essaygrader.formats import limits
from essaygrader.formats.archives import Budget, File, Kind, unpack
from essaygrader.formats.cleaning import clean_id
from essaygrader.formats.decoding import decode
from essaygrader.formats.documents import text_of
from essaygrader.formats.errors import FormatError, LimitError, gettext_noop, naming
from essaygrader.formats.headers import HEADER_ROWS, Meaning, meaning_of
from essaygrader.formats.sheets import IDS, Sheet, id_columns, lay_out, looks_like_id, name_columns
from essaygrader.formats.student_files import is_submission, sheet_of
from essaygrader.formats.tables import Table, read_tables

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls")


@dataclass
class Sources:
    tables: list[Table] = field(default_factory=list)
    documents: Sheet | None = None
    unreadable: list[FormatError] = field(default_factory=list)


def open_upload(uploads: Iterable[File], language: str = "ja", *, with_documents: bool = False) -> Sources:
    """The slow part of reading, which no choice of the user changes."""
    budget = Budget()
    files = unpack(uploads, budget)
    sources = Sources()
    documents, texts, table_files = [], {}, 0
    for file in files:
        while file.name in texts:  # A browser sends files from different folders under their bare names.
            file.name = f"{file.name.removesuffix(file.suffix)} (2){file.suffix}"
        try:
            with naming(file.name):
                if not with_documents or _is_table(file, language, alone=len(files) == 1):
                    table_files += 1
                    limits.check_files(table_files, limits.MAX_TABLES)
                    sources.tables += [table for table in read_tables(file, language, budget) if table.rows]
                else:
                    texts[file.name] = text_of(file, language, budget)
                    documents.append(file)
        except LimitError:
            raise
        except FormatError as error:
            sources.unreadable.append(error)
    if documents:
        lists = [lay_out(table) for table in sources.tables]
        sources.documents = sheet_of(documents, texts, _names_in(lists))
        if any(row.cells[0] for row in sources.documents.rows):
            template = gettext_noop("%(name)s: This is neither a table of students nor a document.")
            sources.unreadable += [
                FormatError(template, name=sheet.name) for sheet in lists if not _lists_students(sheet)
            ]
    elif not sources.tables:
        raise sources.unreadable[0] if sources.unreadable else FormatError(gettext_noop("The upload is empty."))
    return sources


def _is_table(file: File, language: str, *, alone: bool) -> bool:
    if is_submission(file) or file.kind not in (Kind.WORKBOOK, Kind.TEXT):
        return False
    if file.kind is Kind.WORKBOOK or file.suffix in TABLE_SUFFIXES:
        return True
    # A .txt is one student's essay, unless it is Excel's "Unicode text" or another table.
    lines = decode(file.data, language)[:20_000].splitlines()[:HEADER_ROWS]
    rows = [cells for line in lines if len(cells := re.split(r"[\t,;]", line.replace('"', ""))) > 1]
    students = sum(any(map(looks_like_id, cells[:3])) for cells in rows)
    is_numbered = re.search(r"\d", file.name.rpartition("/")[2])
    for cells in rows:
        meanings = {meaning_of(cell) for cell in cells[:50] if len(cell) < 50}
        # An essay may open with its writer's id and name under such headers, but not with a column of answers.
        if meanings.intersection(IDS) and not any(map(looks_like_id, cells)):
            return students > 1 or not is_numbered or bool(meanings & {Meaning.ANSWER, Meaning.QUESTION})
    return alone and (not is_numbered or sum(looks_like_id(cells[0]) for cells in rows) > 1)


def _lists_students(sheet: Sheet) -> bool:
    return any(looks_like_id(cell) for column in id_columns(sheet) for cell in column.sample)


def _names_in(lists: list[Sheet]) -> dict[str, str]:
    """manaba's folders are named by id only, and the list beside them has the names."""
    names: dict[str, str] = {}
    for sheet in lists:
        ids, parts = id_columns(sheet), name_columns(sheet)
        if ids and parts:
            names |= {
                clean_id(row.cell(ids[0].index)): " ".join(row.cell(part.index) for part in parts) for row in sheet.rows
            }
    return names
