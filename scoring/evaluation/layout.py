"""A study's tables as text for reading, and as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from scoring.evaluation.study import Table

TITLES = {
    "raters": "The raters (tables 3 and 4): QWK between them and with the final score, and their mean scores",
    "model": "QWK against the model answer (table 6)",
    "reference": "QWK against the reference text (table 5)",
    "both": "QWK against the model answer and the reference text",
    "key-points": "QWK against the model answer, the reference text and the key points",
}
CSV_HEADER = ("against", "known", "prompt_id", "method", "statistic", "value", "n", "compared_with")


def as_text(table: Table) -> str:
    columns = table.columns
    title = TITLES[table.against] + (f", with {table.known} scores known" if table.known else "")
    lines = [["prompt_id", "n", *columns]]
    lines += [[row.prompt_id, str(row.n), *map(_figure, row.values.values())] for row in table.rows]
    lines.append(["mean", "", *(_figure(table.mean(column)) for column in columns)])
    text = f"{title}\n\n{_aligned(lines)}"
    if not _has_tests(table):
        return text
    tests = [["", *columns[:-1]]]
    tests += [[b, *(_p(table.p_value(a, b)) for a in columns[:index])] for index, b in enumerate(columns) if index]
    return f"{text}\n\nPaired t-tests over prompts, two-sided p (* below 0.05)\n\n{_aligned(tests)}"


def as_rows(table: Table) -> Iterator[tuple[str | float | None, ...]]:
    """One figure a row, under CSV_HEADER. A figure over all prompts has no prompt_id."""
    start = (table.against, table.known)
    for column in table.columns:
        statistic = "score" if column.startswith("mean ") else "qwk"
        for row in table.rows:
            yield (*start, row.prompt_id, column, statistic, row.values[column], row.n, None)
        prompts = sum(row.values[column] is not None for row in table.rows)
        yield (*start, None, column, f"mean_{statistic}", table.mean(column), prompts, None)
    if _has_tests(table):
        for a, b in combinations(table.columns, 2):
            yield (*start, None, a, "p", table.p_value(a, b), None, b)


def _has_tests(table: Table) -> bool:
    return table.against != "raters" and len(table.rows) > 1 and len(table.columns) > 1


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:z.3f}"


def _p(value: float | None) -> str:
    return _figure(value) + ("*" if value is not None and value < 0.05 else " ")


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    first = max(len(line[0]) for line in lines)
    width = max(len(cell) for line in lines for cell in line[1:]) + 2
    return "\n".join(
        (name.ljust(first) + "".join(cell.rjust(width) for cell in cells)).rstrip() for name, *cells in lines
    )
