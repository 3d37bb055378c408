"""Ids that a workbook stores as plain numbers, and shows in a format such as 00000 or "26B"000.

Calamine gives values without their formats, so these are looked up in the workbook itself.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

Sheets = dict[str, dict[int, list[str]]]
"""Each sheet's rows by number."""

TOKEN = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]|(General|G/標準|[0#@])|([-A-Z ])|(.)', re.DOTALL)
CODE = re.compile(r"0\d+|[A-Za-z\d]+(-[A-Za-z\d]+)+|\d*[A-Za-z][A-Za-z\d]*\d")
ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"


def show_codes(data: bytes, sheets: Sheets) -> None:
    """Put what the workbook shows in place of each number that it shows as a code."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" in archive.namelist():
        for name, number, column, number_format in _xlsx_formats(archive):
            cells = sheets.get(name, {}).get(number, [])
            if column < len(cells) and cells[column].isdecimal():
                cells[column] = as_code(cells[column], number_format) or cells[column]
    elif "content.xml" in archive.namelist():
        for name, number, column, shown in _ods_codes(archive):
            if column < len(cells := sheets.get(name, {}).get(number, [])) and cells[column].isdecimal():
                cells[column] = shown


def as_code(digits: str, number_format: str) -> str:
    """A whole number in a format. Empty unless that makes a code of it, and not an amount, a score or a date."""
    tokens = TOKEN.findall(number_format.partition(";")[0])
    places = [index for index, token in enumerate(tokens) if token[2]]
    if not places or any(token[4] for token in tokens):
        return ""
    shown = ""
    for index, (quoted, escaped, place, plain, _) in reversed(list(enumerate(tokens))):
        if place:
            taken = digits if index == places[0] else digits[-1:]
            digits = digits.removesuffix(taken)
            shown = (taken or "0" * (place == "0")) + shown
        else:
            shown = quoted + escaped + plain + shown
    has_check_letter = len(places) > 2 and re.fullmatch(r"[A-Za-z\d-]+", shown.strip())
    return shown.strip() if has_check_letter or CODE.fullmatch(shown.strip()) else ""


def _xlsx_formats(archive: zipfile.ZipFile) -> Iterator[tuple[str, int, int, str]]:
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {
        style.get("numFmtId"): code
        for style in styles.iterfind("{*}numFmts/{*}numFmt")
        if as_code("1", code := style.get("formatCode", "")[:100])
    }
    if not formats:
        return
    by_style = {str(n): formats.get(xf.get("numFmtId")) for n, xf in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        [link] = (value for key, value in sheet.items() if key.endswith("}id"))
        for _, cell in ElementTree.iterparse(archive.open(paths[link])):
            found, place = by_style.get(cell.get("s", "")), re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
            if found and place and (cell.get("t", "n") == "n") != ("@" in found):
                column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1])))
                yield sheet.get("name", ""), int(place[2]), column - 1, found
            cell.clear()


def _ods_codes(archive: zipfile.ZipFile) -> Iterator[tuple[str, int, int, str]]:
    """An ods keeps what each cell shows beside its value."""
    name, number = "", 1
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if (event, element.tag) == ("start", ODF % ("table", "table")):
            name, number = element.get(ODF % ("table", "name"), ""), 1
        elif (event, element.tag) == ("end", ODF % ("table", "table-row")):
            column = 0
            for cell in element:
                shown = "".join(cell.itertext()).strip()
                if cell.get(ODF % ("office", "value-type")) == "float" and CODE.fullmatch(shown):
                    yield name, number, column, shown
                column += int(cell.get(ODF % ("table", "number-columns-repeated"), 1))
            number += int(element.get(ODF % ("table", "number-rows-repeated"), 1))
            element.clear()
