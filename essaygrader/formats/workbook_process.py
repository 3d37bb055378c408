"""A script that turns a workbook on standard input into JSON on standard output.

It runs in a process of its own, with little memory. Calamine fills in the whole rectangle around a sheet's cells, so
one stray cell far from the rest can make it take 3 GB, or abort the process that it is in.
"""

import io
import json
import sys
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

import python_calamine as calamine

from essaygrader.formats import limits
from essaygrader.formats.cell_formats import show_codes
from essaygrader.formats.isolation import limit_memory

LOCKED, DAMAGED, TOO_LARGE = 10, 11, 12


def cell_text(value: object) -> str:
    """A cell as a person would read it: 123 is not 123.0, and an error is not a blank."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, date) and not isinstance(value, datetime):
        return f"{value:%Y/%m/%d}"  # As Excel writes it in a CSV, and unlike an id such as 2026-01-15.
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, calamine.CellError) else str(value)


def read_sheets(data: bytes) -> dict[str, dict[int, list[str]]]:
    """Each visible sheet's rows by number, without empty rows or the empty cells at a row's end."""
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: dict[str, dict[int, list[str]]] = {}
    cell_count = 0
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
            cell_count += len(rows[number])
            if len(rows) > limits.MAX_ROWS or cell_count > limits.MAX_CELLS:
                raise MemoryError
    show_codes(data, sheets)
    return sheets


def main() -> int:
    limit_memory(int(sys.argv[1]))
    try:
        sheets = read_sheets(sys.stdin.buffer.read())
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
