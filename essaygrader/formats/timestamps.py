"""When something was handed in, and which of a student's submissions came last."""

import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from essaygrader.formats.headers import fold

EXCEL_EPOCH = datetime(1899, 12, 30)
RESPELLINGS = (
    (r"\(.{1,3}\)|.曜日", " "),
    (r"(?:令和|r)\s*(\d+)(?=[年./])", lambda era: str(2018 + int(era[1]))),
    (r"\s*[年月]\s*", "/"),
    (r"\s*[時分]\s*(?=\d)", ":"),
    (r"[日分秒]", " "),
    (r"(午前|午後)\s*(\d+:[\d:]+)", r"\2 \1"),
    (r"午前", "am"),
    (r"午後", "pm"),
    (r"(?:gmt|utc)(?=[+-])", ""),  # dateutil would read GMT+9 as nine hours behind.
)


@lru_cache(maxsize=4096)
def parse_time(text: str, *, day_first: bool = False) -> datetime | None:
    """It has a time zone only if the text has."""
    text = fold(text[:100])
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return EXCEL_EPOCH + timedelta(days=float(text))
    for spelling, plain in RESPELLINGS:
        text = re.sub(spelling, plain, text)
    try:
        with warnings.catch_warnings(action="ignore"):  # About zone names such as JST, which are left out.
            time = parser.parse(text.upper(), dayfirst=day_first and not re.match(r"\d{4}", text))
        return time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return None


def day_orders(times: Iterable[str]) -> list[bool]:
    """The values of `day_first` that a column allows. One 30/09/2026 settles it for all."""
    pairs = [(int(m[1]), int(m[2])) for text in times if (m := re.match(r"\s*(\d\d?)[/.-](\d\d?)[/.-]", text))]
    return [day_first for day_first in (False, True) if all(pair[day_first] <= 12 for pair in pairs)]


def certain_time(text: str, orders: Sequence[bool]) -> datetime | None:
    """None unless it has a year, and reads the same in every order of day and month that is allowed."""
    if not re.search(r"(?<!\d)20\d\d(?!\d)|(令和|r)\s*\d|^\d{5}(\.\d+)?$", fold(text[:100])):
        return None
    readings = {parse_time(text, day_first=day_first) for day_first in orders}
    time = readings.pop() if len(readings) == 1 else None
    return time if time and 2000 <= time.year < 2100 else None


def chronological(times: Sequence[str], orders: Sequence[bool]) -> list[int] | None:
    """The indexes from the earliest time to the latest. A blank is an attempt that was never finished, and comes first.

    None when that cannot be told, as between 01/02/2026 and 02/01/2026.
    """
    given = {index: text for index, text in enumerate(times) if text.strip() not in ("", "-")}
    sequences = set()
    for day_first in orders:
        read = ((parse_time(text, day_first=day_first), index) for index, text in given.items())
        parsed = [(time.replace(tzinfo=None), index) for time, index in read if time]
        if not parsed or len(parsed) < len(given):
            return None
        sequences.add(tuple(index for _, index in sorted(parsed)))
    unfinished = [index for index in range(len(times)) if index not in given]
    return [*unfinished, *sequences.pop()] if len(sequences) == 1 else None
