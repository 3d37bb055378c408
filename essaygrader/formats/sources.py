"""The sheets that an upload offers: its tables, and its students' own files taken together."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from essaygrader.formats import limits
from essaygrader.formats.archives import Budget, File, Kind, unpack
from essaygrader.formats.cleaning import clean_id
from essaygrader.formats.decoding import decode
from essaygrader.formats.documents import DocumentReader
from essaygrader.formats.errors import FormatError, LimitError, gettext_noop, naming
from essaygrader.formats.headers import HEADER_ROWS, HeaderKind, meaning_of
from essaygrader.formats.lms import hand_ins, is_link, typed_in_receipt
from essaygrader.formats.sheets import IDS, Sheet, id_columns, lay_out, looks_like_id, name_columns
from essaygrader.formats.student_files import Document
from essaygrader.formats.tables import RawTable, read_tables

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls")


@dataclass
class Sources:
    tables: list[RawTable] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """By student id, from a list that came with the documents."""
    unreadable: list[FormatError] = field(default_factory=list)


def open_upload(uploads: Iterable[File], language: str = "ja", *, with_documents: bool = False) -> Sources:
    """The slow part of reading, which no choice of the user changes."""
    uploads, budget = list(uploads), Budget()
    files = unpack(uploads, budget)
    _tell_apart(files)
    submitted = hand_ins(files) if with_documents else {}
    files = [file for file in files if submitted.get(file.name, True)]
    reader = DocumentReader(files if with_documents else [], language, budget)
    sources, table_files = Sources(), 0
    for file in files:
        hand_in = submitted.get(file.name)
        try:
            with naming(file.name):
                if not with_documents or (not hand_in and _is_table(file, language, alone=len(files) == 1)):
                    table_files += 1
                    limits.check_files(table_files, limits.MAX_TABLES)
                    sources.tables += [table for table in read_tables(file, language, budget) if table.rows]
                elif is_link(file):
                    raise FormatError(gettext_noop("This is only a link. Download the document that it leads to."))
                else:
                    text = typed_in_receipt(file, reader.text_of(file))
                    sources.documents.append(Document(file.name, text, file.modified, hand_in))
        except LimitError:
            raise
        except FormatError as error:
            sources.unreadable.append(error)
    # The empty text that an LMS adds to a scan does not make it a blank paper.
    read = {document.path for document in sources.documents}
    unread = {hand_in for path, hand_in in submitted.items() if hand_in and path not in read}
    sources.documents = [each for each in sources.documents if each.text or each.hand_in not in unread]
    if sources.documents:
        lists = [lay_out(table) for table in sources.tables]
        sources.names = _names_in(lists)
        if any(document.hand_in or re.search(r"\d", document.path) for document in sources.documents):
            template = gettext_noop("%(name)s: This is neither a table of students nor a document.")
            sources.unreadable += [
                FormatError(template, name=sheet.name) for sheet in lists if not _lists_students(sheet)
            ]
    elif not sources.tables:
        raise sources.unreadable[0] if sources.unreadable else _empty(uploads)
    return sources


def _tell_apart(files: list[File]) -> None:
    """A browser sends files from different folders under their bare names."""
    copies: Counter[str] = Counter()
    for file in files:
        copies[file.name] += 1
        if copies[file.name] > 1:
            file.name = f"{file.name.removesuffix(file.suffix)} ({copies[file.name]}){file.suffix}"


def _empty(uploads: list[File]) -> FormatError:
    template = gettext_noop(
        "%(names)s is empty. Check that it is the right file and that it was saved, then upload it again."
    )
    return FormatError(template, names=[upload.name for upload in uploads] or "-")


def _is_table(file: File, language: str, *, alone: bool) -> bool:
    if file.kind not in (Kind.WORKBOOK, Kind.TEXT):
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
            return students > 1 or not is_numbered or bool(meanings & {HeaderKind.ANSWER, HeaderKind.QUESTION})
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
