"""Searching and sorting, for any table."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.http import HttpRequest

from essaygrader.exams.ordering import natural
from essaygrader.results.rows import grouping_columns

Item = TypeVar("Item")

CELLS_PER_PAGE = 600
MOST_ROWS = 100


def searcher(query: str) -> Callable[..., bool]:
    """Tells whether some texts hold every word of the query, whatever their width, case or spacing."""
    # Decomposing is several times quicker than NFKC, but then か must be kept from matching the start of が.
    words = [re.compile(re.escape(word) + "(?![\u3099\u309a])") for word in set(_folded(query).split())]

    def matches(*texts: str) -> bool:
        searched = "".join(_folded("\0".join(texts)).split())
        return all(word.search(searched) for word in words)

    return matches


def sort_by(items: Iterable[Item], value_of: Callable[[Item], Any], order: str) -> list[Item]:
    """Downwards if `order` starts with a minus. Items that lack the value come last either way."""
    pairs = [(value_of(item), item) for item in items]
    having = sorted((pair for pair in pairs if pair[0] is not None), key=itemgetter(0), reverse=order.startswith("-"))
    return [item for _, item in having] + [item for value, item in pairs if value is None]


def page_of_students(request: HttpRequest, rows: Sequence[Any], columns: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """What a gradebook's template needs. Each row has a `student`, and each column a value for every row."""
    students = [row.student for row in rows]
    values = {
        **columns,
        "id": [natural(each.code) for each in students],
        "name": [each.name or None for each in students],
    }
    order, search = request.GET.get("sort", ""), request.GET.get("q", "").strip()
    if order.removeprefix("-") not in values:
        order = "id"
    matches = searcher(search)
    shown = [index for index, student in enumerate(students) if matches(student.code, student.name)]
    ordered = [rows[index] for index in sort_by(shown, values[order.removeprefix("-")].__getitem__, order)]
    per_page = max(10, min(MOST_ROWS, CELLS_PER_PAGE // len(columns)))
    return {
        "page": Paginator(ordered, per_page).get_page(request.GET.get("page")),
        "order": order,
        "search": search,
        "student_count": len(rows),
        "has_names": any(student.name for student in students),
    }


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()


def in_group(request: HttpRequest, records: Sequence[Any]) -> tuple[list[Any], list[str]]:
    """Those of the roster's group that `?group=` names, or all; and the groups to choose from. Each has a `student`."""
    columns = grouping_columns(record.student for record in records)
    named = {f"{column}: {value}": (column, value) for column, values in columns.items() for value in values}
    group = named.get(request.GET.get("group", ""))
    return [record for record in records if not group or group in record.student.details.items()], list(named)
