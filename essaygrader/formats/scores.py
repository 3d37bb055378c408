"""Tables of scores: marks given on paper, and the three columns of an agreement report."""

import re
from collections.abc import Iterable, Mapping

from essaygrader.formats.archives import File
from essaygrader.formats.cleaning import shortened
from essaygrader.formats.errors import FormatError, gettext_noop
from essaygrader.formats.headers import BRACKETED, HEADER_ROWS, HeaderKind, fold, simplify
from essaygrader.formats.reading import Purpose
from essaygrader.formats.records import FOOTER
from essaygrader.formats.sheets import Column, ColumnRole, mostly
from essaygrader.formats.sources import open_upload
from essaygrader.formats.tables import TableRow

NO_SCORE = re.compile(r"|[-‐–—―−ー/.]+|#?n/?a|nan|null|none|欠席?|未採点|未評定|未提出|absent")
# 1,234 may be a thousand or a decimal, and is not accepted.
SCORE = re.compile(r"'?([+-]?\d{1,6}(?:\.\d*|,(?!\d{3}(?!\d))\d+)?|[+-]?\.\d+)(e[+-]?0?\d)?\s*点?", re.ASCII)
SIGNS = {sign: tick for tick, signs in enumerate(["×✕✖✗☓x", "△▲", "○〇◯◎o✓✔"]) for sign in signs}
RATER = "(rater|human|marker|grader|r|h|sc|採点者|評価者|評定者)"
AGREEMENT_HEADERS = {
    "rater1": re.compile(f"{RATER}[1a](score)?|第[1一]{RATER}|first{RATER}"),
    "rater2": re.compile(f"{RATER}[2b](score)?|第[2二]{RATER}|second{RATER}"),
    "machine": re.compile("(machine|system|機械|自動)(score|採点|評価|得点|スコア)?"),
}


def parse_score(row: TableRow, index: int) -> float | None:
    """A cell's number, in half-width or full-width digits. None for a blank, which never counts as 0."""
    text = fold(row.cell(index))
    if NO_SCORE.fullmatch(text):
        return None
    if number := SCORE.fullmatch(text.replace("−", "-")):
        return float(number[1].replace(",", ".") + (number[2] or ""))
    raise FormatError(
        gettext_noop("“%(text)s” in %(place)s is not a score."), text=shortened(text, 30), place=row.place(index)
    )


def parse_mark(row: TableRow, index: int, low: int, high: int) -> int | None:
    """A whole score on the rubric's scale."""
    score = parse_score(row, index)
    if score is not None and not (score.is_integer() and low <= score <= high):
        raise FormatError(
            gettext_noop("%(score)s in %(place)s is not a whole score from %(low)s to %(high)s."),
            score=f"{score:g}",
            place=row.place(index),
            low=low,
            high=high,
        )
    return None if score is None else int(score)


def parse_tick(row: TableRow, index: int, worths: Mapping[int, float]) -> int | None:
    """A key point's tick, written as its sign or as the points that it earns. `worths` has those, by tick."""
    text = fold(row.cell(index))
    if text in SIGNS:
        found = [SIGNS[text]] if SIGNS[text] in worths else []
    elif (points := parse_score(row, index)) is None:
        return None
    else:
        found = [tick for tick, worth in worths.items() if worth == points]
    if len(found) != 1:
        allowed = ", ".join(f"{'×△○'[tick]} ({worths[tick]:g})" for tick in sorted(worths, reverse=True))
        fault = gettext_noop("“%(text)s” in %(place)s is not one of: %(allowed)s.")
        raise FormatError(fault, text=shortened(row.cell(index), 30), place=row.place(index), allowed=allowed)
    return found[0]


def scores_on(axis_names: Iterable[str]) -> Purpose:
    """An upload of marks. An axis may have any name, also one that would otherwise mean a total."""
    names = set(map(simplify, axis_names))

    def holds_scores(column: Column) -> bool:
        if column.meaning is HeaderKind.SCORE or simplify(column.header) in names:
            return True
        cells = map(fold, column.sample)
        is_numbers = mostly(SCORE.fullmatch(cell) or NO_SCORE.fullmatch(cell) or cell in SIGNS for cell in cells)
        return is_numbers and column.meaning in (HeaderKind.QUESTION, None)

    return Purpose(
        lambda sheet: list(filter(holds_scores, sheet.columns)),
        gettext_noop("No column of scores was recognised among: %(headers)s."),
        {HeaderKind.PROMPT: ColumnRole.PROMPT, HeaderKind.RATER: ColumnRole.RATER},
    )


def read_agreement_table(files: Iterable[File]) -> dict[str, list[float | None]]:
    """The columns rater1, rater2 and machine. A cell, or a whole column, may be blank."""
    sources = open_upload(files)
    if sources.unreadable:
        raise sources.unreadable[0]
    headed = [
        (table, row, found)
        for table in sources.tables
        for row in [max(table.rows[:HEADER_ROWS], key=lambda row: len(_agreement_columns(row)))]
        if len(found := _agreement_columns(row)) == len(AGREEMENT_HEADERS)
    ]
    if len(headed) != 1:
        raise FormatError("The file needs one table with the columns rater1, rater2 and machine.")
    [(table, header, found)] = headed
    if twice := [name for name, indexes in found.items() if len(indexes) > 1]:
        raise FormatError("More than one column is %(names)s.", names=twice)

    rows = [
        row
        for row in table.rows
        if row.number > header.number
        and row.cells != header.cells
        and not FOOTER.fullmatch(fold(next(filter(str.strip, row.cells))))
    ]
    if not rows:
        raise FormatError("The table has no scores in it.")
    for row in rows:
        if table.delimiter and "".join(row.cells[len(header.cells) :]).strip():
            raise FormatError("There are more cells than headers in %(place)s.", place=row.place())
    return {name: [parse_score(row, found[name][0]) for row in rows] for name in AGREEMENT_HEADERS}


def _agreement_columns(row: TableRow) -> dict[str, list[int]]:
    headers = [simplify(BRACKETED.sub("", fold(cell[:100]))) for cell in row.cells]
    found = {
        name: [i for i, h in enumerate(headers) if words.fullmatch(h)] for name, words in AGREEMENT_HEADERS.items()
    }
    return {name: indexes for name, indexes in found.items() if indexes}
