"""Tables as files that Japanese Excel opens, in which text stays text."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real

Rows = Iterable[Iterable[object]]

OUR_CSV_START = codecs.BOM_UTF8 + b'"'
"""How every `write_csv` file begins. Excel, forms and Moodle write the mark or the quote, but not both."""

# Leading apostrophes count too, so that `unguard` can tell ours from the writer's own.
FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r\n]")


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def write_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. Every cell is quoted, so no regional separator can split one."""
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(
        [guard(value) if isinstance(value, str) else value for value in map(_plain, row)] for row in rows
    )
    return output.getvalue().encode("utf-8-sig")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A sheet for each entry, with its first row as a frozen header. Names are changed where Excel refuses them."""
    from xlsxwriter import Workbook  # Reading needs `unguard`, and should not wait for this import.

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        # The text format also keeps the zeros of an id that is typed into the sheet later.
        text = workbook.add_format({"num_format": "@"})
        bold = workbook.add_format({"num_format": "@", "bold": True})
        for name, rows in zip(_sheet_names(sheets), sheets.values(), strict=True):
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            widths: dict[int, int] = {}
            for y, row in enumerate(rows):
                for x, value in enumerate(map(_plain, row)):
                    if value == "":
                        sheet.write_blank(y, x, None, text)
                    elif isinstance(value, str):
                        sheet.write_string(y, x, value, text if y else bold)
                        if y < 50:
                            widths[x] = max(widths.get(x, 0), len(value[:60].encode("cp932", "replace")))
                    elif value is not None:
                        sheet.write_number(y, x, value)
            for x, width in widths.items():
                sheet.set_column(x, x, min(max(width + 2, 10), 60))
    return output.getvalue()


def _plain(value: object) -> str | float | None:
    """A cell as text, a finite number or nothing."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Real | Decimal):
        number = float(value)
        return (int(number) if number.is_integer() else number) if math.isfinite(number) else None
    return str(value)


def _sheet_names(wanted: Iterable[str]) -> list[str]:
    names: dict[str, str] = {}
    for title in wanted:
        name = stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet"
        copy = 1
        while name.lower() in names:
            copy += 1
            name = f"{stem[:25]} ({copy})"
        names[name.lower()] = name
    return list(names.values())
