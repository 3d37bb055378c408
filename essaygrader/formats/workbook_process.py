"""A script that turns a workbook on standard input into JSON on standard output.

It runs in a process of its own, with little memory. Calamine fills in the whole rectangle around a sheet's cells, so
one stray cell far from the rest can make it take 3 GB, or abort the process that it is in.
"""

import io
import json
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

LOCKED, DAMAGED, TOO_LARGE = 10, 11, 12


def cell_text(value: object) -> str:
    """A cell as a person would read it: 123 is not 123.0, and an error is not a blank."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, calamine.CellError) else str(value)


def padded_cells(data: bytes) -> Iterator[tuple[tuple[str, int, int], int]]:
    """The cells of an xlsx whose format, such as 00000, shows 123 as 00123, each with its number of digits."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {
        style.get("numFmtId"): len(zeros[1])
        for style in styles.iterfind("{*}numFmts/{*}numFmt")
        if (zeros := re.fullmatch(r"(0{2,30})(_.)?", style.get("formatCode", "")))
    }
    if not formats:
        return
    digits = {str(n): formats.get(xf.get("numFmtId")) for n, xf in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        [link] = (value for key, value in sheet.items() if key.endswith("}id"))
        for _, cell in ElementTree.iterparse(archive.open(paths[link])):
            width, place = digits.get(cell.get("s", "")), re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
            if width and place and cell.get("t", "n") == "n":
                column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1])))
                yield (sheet.get("name", ""), int(place[2]), column - 1), width
            cell.clear()


def read_sheets(data: bytes, max_rows: int, max_cells: int) -> dict[str, dict[int, list[str]]]:
    """Each visible sheet's rows by number, without empty rows or the empty cells at a row's end."""
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: dict[str, dict[int, list[str]]] = {}
    for about in workbook.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        rows = sheets[about.name] = {}
        if sheet.start is None:
            continue
        every_row: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(every_row, 1):
            if values.count("") == len(values):
                continue
            while values[-1] == "":
                values.pop()
            rows[number] = [""] * sheet.start[1] + list(map(cell_text, values))
            max_cells -= len(rows[number])
            if len(rows) > max_rows or max_cells < 0:
                raise MemoryError
    for (name, number, column), width in padded_cells(data):
        cells = sheets.get(name, {}).get(number, [])
        if column < len(cells) and cells[column].isdigit():
            cells[column] = cells[column].zfill(width)
    return sheets


def main() -> int:
    memory, max_rows, max_cells = map(int, sys.argv[1:])
    with suppress(ImportError, ValueError, OSError):  # Only Linux can limit memory this way.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        sheets = read_sheets(sys.stdin.buffer.read(), max_rows, max_cells)
        sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())
    except calamine.PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # A panic in Rust is not an Exception.
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main())
