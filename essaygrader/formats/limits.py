"""How much one upload may hold."""

from essaygrader.formats.errors import FormatError, LimitError, Message, gettext_noop

MEGABYTE = 1024 * 1024
MAX_UPLOAD_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_STUDENTS = 10_000
MAX_ESSAY_CHARACTERS = 20_000
MAX_ESSAYS = 30_000

MAX_FILES = 30_000
MAX_TABLES = 50
MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 3_000_000
MAX_ID_CHARACTERS = 64
MAX_NAME_CHARACTERS = 100
MAX_DETAILS = 20
MAX_DETAIL_CHARACTERS = 100
MAX_DOCUMENT_BYTES = 16 * MEGABYTE
MAX_PDF_PAGES = 300
MAX_CELL_CODE_POINTS = 32_767  # All that Excel keeps in a cell, so a longer essay could not be exported.

# One set of scans. 500 students with 2 pages each, in grey at 300 dpi, come to about 1,000 MB.
MAX_SCAN_BYTES = 2000 * MEGABYTE
MAX_SCAN_PAGES = 2000
MAX_SCAN_PIXELS = 50_000_000  # For each page. A4 at 600 dpi has 35 million.


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise LimitError(
            gettext_noop("The upload is larger than %(limit)s MB. Split it into smaller parts."),
            limit=MAX_UPLOAD_BYTES // MEGABYTE,
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            gettext_noop("The upload unpacks to more than %(limit)s MB. Split it into smaller parts."),
            limit=MAX_UNPACKED_BYTES // MEGABYTE,
        )


def check_scan_size(size: int) -> None:
    if size > MAX_SCAN_BYTES:
        raise scans_too_large()


def scans_too_large() -> LimitError:
    return LimitError(
        gettext_noop(
            "The scans come to more than %(limit)s MB. Scan in grey at 200 or 300 dpi, or upload fewer at a time."
        ),
        limit=f"{MAX_SCAN_BYTES // MEGABYTE:,}",
    )


def check_students(count: int) -> None:
    if count > MAX_STUDENTS:
        raise LimitError(
            gettext_noop("The upload has more than %(limit)s students. Split it into smaller parts."),
            limit=f"{MAX_STUDENTS:,}",
        )


def check_essays(count: int, limit: int) -> None:
    if count > limit:
        raise LimitError(
            gettext_noop(
                "The upload has %(count)s essays, and one import takes %(limit)s. Split it into smaller parts."
            ),
            count=f"{count:,}",
            limit=f"{limit:,}",
        )


def check_files(count: int, limit: int = MAX_FILES) -> None:
    if count > limit:
        raise LimitError(
            gettext_noop("The upload has more than %(limit)s files. Split it into smaller parts."), limit=f"{limit:,}"
        )


def check_document_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise document_too_long()


def document_too_long() -> FormatError:
    return FormatError(gettext_noop("The document is too long to read. Keep only the part that is needed."))


def table_too_large() -> LimitError:
    return LimitError(
        gettext_noop(
            "The table is too large: the limits are %(students)s students, %(rows)s rows, %(columns)s columns and "
            "%(cells)s cells. If it looks small, a stray cell lies far from the rest: copy the table to a new file."
        ),
        students=f"{MAX_STUDENTS:,}",
        rows=f"{MAX_ROWS:,}",
        columns=MAX_COLUMNS,
        cells=f"{MAX_CELLS:,}",
    )


def essays_too_long(places: list[Message]) -> FormatError:
    return FormatError(
        gettext_noop("An essay may have at most %(limit)s characters. These have more: %(places)s."),
        limit=f"{MAX_ESSAY_CHARACTERS:,}",
        places=places,
    )


def is_too_long(essay: str) -> bool:
    if len(essay) <= MAX_ESSAY_CHARACTERS:
        return False
    from scoring.text import count_characters  # Slow to import, and needed for hardly any essay.

    return len(essay) > MAX_CELL_CODE_POINTS or count_characters(essay) > MAX_ESSAY_CHARACTERS
