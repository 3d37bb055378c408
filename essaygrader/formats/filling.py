"""Writing numbers into someone else's table, and changing nothing else in it.

A library that loads a workbook and saves it again drops whatever it does not know of. So only the cells' own text
is replaced: a CSV keeps its encoding, quoting and line ends, and a workbook every other part.
"""

import codecs
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from essaygrader.formats import limits
from essaygrader.formats.archives import File, Kind
from essaygrader.formats.decoding import decode
from essaygrader.formats.errors import FormatError, damaged, gettext_noop
from essaygrader.formats.tables import column_letter, find_delimiter

WORKBOOK = "xl/workbook.xml"
MAX_SHEET_BYTES = 20 * limits.MEGABYTE  # Its tree takes some twenty times that.
UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
AFTER_CALC_PR = "oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr"
AFTER_CALC_PR += " webPublishObjects extLst"


class Filled(NamedTuple):
    data: bytes
    formulas: set[int]
    """The rows whose cell holds a formula, and was left alone."""


def check_fillable(file: File) -> None:
    if not (file.kind is Kind.TEXT or (file.data.startswith(b"PK") and WORKBOOK in file.archive.namelist())):
        raise FormatError(gettext_noop("Only an xlsx or CSV file can be filled in. Save it as one of those."))


def fill_column(file: File, sheet: str, column: int, numbers: Mapping[int, str], language: str = "ja") -> Filled:
    """`numbers` are by row number, and each of those rows holds something already."""
    if file.kind is Kind.TEXT:
        return _fill_text(file.data, find_delimiter(decode(file.data, language)), column, numbers)
    try:
        return _fill_workbook(file, sheet, column, numbers)
    except (etree.XMLSyntaxError, KeyError, ValueError) as error:
        raise damaged() from error


def _fill_text(data: bytes, delimiter: str, column: int, numbers: Mapping[int, str]) -> Filled:
    # Shift_JIS has two codes for some kanji, so it would not survive decoding. But in it, as in UTF-8, the bytes
    # of a delimiter, a quote and a line end never stand inside another character.
    mark = next((mark for mark in (*UTF16, codecs.BOM_UTF8) if data.startswith(mark)), b"")
    encoding = UTF16.get(mark, "latin-1")
    rows, formulas = [], set()
    for number, (cells, end) in enumerate(_written_rows(data.removeprefix(mark).decode(encoding), delimiter), 1):
        if number in numbers:
            cells += [""] * (column + 1 - len(cells))
            quote = '"' * cells[column].startswith('"')
            if cells[column].removeprefix(quote).startswith("="):
                formulas.add(number)
            else:
                cells[column] = quote + numbers[number] + quote
        rows.append(delimiter.join(cells) + end)
    return Filled(mark + "".join(rows).encode(encoding), formulas)


def _written_rows(text: str, delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells with their quotes and padding, and its line end."""
    cell = re.compile(rf'( *+"(?:[^"]++|"")*+" *+|[^{delimiter}\r\n]*+)({delimiter}|\r\n?|\n|\Z)')
    cells = []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != delimiter:
            yield cells, found[2]
            cells = []


def _fill_workbook(file: File, name: str, column: int, numbers: Mapping[int, str]) -> Filled:
    book = _parse(file, WORKBOOK)
    links = {link.get("Id"): link.get("Target") for link in _parse(file, "xl/_rels/workbook.xml.rels")}
    [link] = book.xpath("*/*[local-name()='sheet'][@name=$name]/@*[local-name()='id']", name=name)
    path = posixpath.normpath(posixpath.join("/xl", links[link]))[1:]
    sheet, formulas, number = _parse(file, path), set(), 0
    spans = sheet.iterfind("{*}cols/{*}col")
    style = next(
        (each.get("style") for each in spans if int(each.get("min")) <= column + 1 <= int(each.get("max"))), ""
    )
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        if number not in numbers:
            continue
        cell = _cell_at(row, number, column, row.get("s") or style)
        if cell.find("{*}f") is not None:
            formulas.add(number)
            continue
        cell.attrib.pop("t", None)
        cell[:] = [_new(cell, "v")]
        cell[0].text = numbers[number]
    _recalculate_on_opening(book)

    changed, output = {path: sheet, WORKBOOK: book}, io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for member in file.archive.infolist():
            if member.filename in changed:
                content = etree.tostring(changed[member.filename], encoding="UTF-8", standalone=True)
            else:
                content = file.unzip(member)
            archive.writestr(member.filename, content)
    return Filled(output.getvalue(), formulas)


def _parse(file: File, path: str) -> etree._Element:
    member = file.archive.getinfo(path)
    if member.file_size > MAX_SHEET_BYTES:
        raise limits.table_too_large()
    return etree.fromstring(file.unzip(member), etree.XMLParser(resolve_entities=False))


def _cell_at(row: etree._Element, number: int, column: int, style: str | None) -> etree._Element:
    """An empty cell may be missing from the file. It is then added in its place, looking as it did."""
    index, place = -1, 0
    for cell in row.iterfind("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        index = sum((ord(each) - 64) * 26**n for n, each in enumerate(letters[::-1])) - 1 if letters else index + 1
        if index == column:
            return cell
        place += index < column
    cell = _new(row, "c", r=f"{column_letter(column)}{number}", **{"s": style} if style else {})
    row.insert(place, cell)
    row.attrib.pop("spans", None)
    return cell


def _recalculate_on_opening(book: etree._Element) -> None:
    """Otherwise a total that depends on the new numbers would go on showing its old value."""
    if (settings := book.find("{*}calcPr")) is None:
        later = list(book.iterchildren(*(f"{{*}}{name}" for name in AFTER_CALC_PR.split())))
        book.insert(book.index(later[0]) if later else len(book), settings := _new(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")


def _new(beside: etree._Element, name: str, **attributes: str) -> etree._Element:
    return beside.makeelement(etree.QName(etree.QName(beside).namespace, name), attributes)
