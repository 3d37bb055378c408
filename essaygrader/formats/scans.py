"""The pages of a copier's scan, one at a time: a PDF, a JPEG, PNG or TIFF file, or a zip of those."""

import json
import re
import subprocess
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.errors import FormatError, LimitError, damaged, gettext_noop, locked, naming
from essaygrader.formats.isolation import start_reader

LONGEST_SIDE = 2400
"""In pixels. That is about 200 dpi for A4, which is enough for people and for the recogniser."""


class Page(NamedTuple):
    width: int
    height: int
    pixels: bytes
    """A byte of grey for each, row by row."""


class Pages(NamedTuple):
    total: int
    rest: Iterator[Page]


@contextmanager
def open_scan(path: Path, skipped: int = 0, most: int = limits.MAX_SCAN_PAGES) -> Iterator[Pages]:
    """A file with more than `most` pages is refused before any is drawn."""
    limits.check_scan_size(path.stat().st_size)
    with (
        TemporaryDirectory() as folder,
        start_reader("scan_process", path.resolve(), Path(folder) / "member", skipped, most) as reader,
    ):
        try:
            assert reader.stdout
            total = _heading(reader.stdout)["count"]
            if not total:
                raise FormatError(gettext_noop("The file has no pages."))
            yield Pages(total, _pages(reader, total - skipped))
        finally:
            reader.kill()


def _pages(reader: "subprocess.Popen[bytes]", count: int) -> Iterator[Page]:
    assert reader.stdout
    for _ in range(count):
        width, height = _heading(reader.stdout)["size"]
        pixels = reader.stdout.read(width * height)
        if len(pixels) < width * height:
            raise damaged()
        yield Page(width, height, pixels)


def _heading(output: IO[bytes]) -> dict[str, Any]:
    line = output.readline()
    heading = json.loads(line) if line.endswith(b"\n") else {"fault": "damaged"}
    if "fault" in heading:
        is_about_a_member = heading.get("name") and heading["fault"] != "pages"
        with naming(heading["name"]) if is_about_a_member else nullcontext():
            raise _error(heading["fault"])
    return heading


def _error(fault: str) -> FormatError:
    match fault:
        case "kind":
            return FormatError(gettext_noop("A scan must be a PDF, JPEG, PNG or TIFF file, or a zip of those."))
        case "pixels":
            return LimitError(
                gettext_noop("A page has more than %(limit)s megapixels. Scan at 200 or 300 dpi."),
                limit=limits.MAX_SCAN_PIXELS // 10**6,
            )
        case "pages":
            return too_many_pages()
        case "bytes":
            return limits.scans_too_large()
    return locked() if fault == "locked" else damaged()


def too_many_pages() -> LimitError:
    template = gettext_noop("One set of scans takes %(limit)s pages. Put the rest in another.")
    return LimitError(template, limit=f"{limits.MAX_SCAN_PAGES:,}")


def in_natural_order(names: Iterable[str]) -> list[str]:
    """So that page 2 comes before page 10, and a name comes before the same with (2) added."""

    def parts(name: str) -> list[Any]:
        stem = unicodedata.normalize("NFKC", name).casefold().rpartition(".")[0] or name
        return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,30})", stem))]

    return sorted(names, key=parts)
