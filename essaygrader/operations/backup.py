"""The backup file.

It is JSON lines in gzip, whose checksum reveals damage. The first line describes the file. Then each table has an
object that names its columns, followed by an array for each row. The last line counts the rows.
"""

import gzip
import json
import os
import zlib
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.conf import settings
from django.utils import timezone

from essaygrader import __version__
from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam
from essaygrader.operations.tables import Schema, columns, last_ids, one_moment

FORMAT = "essaygrader backup 1"
UNFINISHED = ".unfinished-"
ROWS_AT_ONCE = 200
LONGEST_HEADER = 2**20
UNREADABLE = (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, RecursionError)


def backups_folder() -> Path:
    """Where the backups go that no one asks for."""
    return settings.DATA / "backups"


def backup_name() -> str:
    return f"essaygrader-{timezone.localtime():%Y%m%d-%H%M%S}.backup"


def save_backup(path: Path) -> None:
    """The file appears whole or not at all."""
    with TemporaryDirectory(prefix=f"{UNFINISHED}{path.name[:20]}-", dir=path.parent) as folder:
        partial = Path(folder) / path.name
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            write_backup(file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def write_backup(file: IO[bytes]) -> None:
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text)
    with one_moment(), gzip.open(file, "wt", compresslevel=3, encoding="utf-8", newline="\n") as text:
        text.writelines(encoder.encode(line) + "\n" for line in _lines())


def _lines() -> Iterator[Any]:
    schema = Schema.of_database()
    yield {"format": FORMAT, "version": __version__, "made_at": timezone.now(), "migrations": schema.migrations}
    count, last = 0, last_ids()
    for table, model in schema.tables.items():
        yield {"table": table, "columns": columns(model), "last_id": last.get(table)}
        for row in model._base_manager.order_by("pk").values_list(*columns(model)).iterator(ROWS_AT_ONCE):
            count += 1
            yield row
    yield {"rows": count}


def _as_text(value: object) -> str:
    """In the form that a field's `to_python` reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def open_backup(file: IO[bytes]) -> tuple[dict[str, Any], Iterator[str]]:
    """The first line, which is empty for another kind of file, and the other lines as they are read."""
    text = gzip.open(file, "rt", encoding="utf-8", newline="\n")  # noqa: SIM115 (the caller closes the file)
    try:
        first = json.loads(text.readline(LONGEST_HEADER))
        header = {"format": first["format"], "version": first["version"], "migrations": list(first["migrations"])}
        return header, text
    except UNREADABLE:
        return {}, iter(())


def may_replace(path: Path) -> bool:
    """Only an earlier backup, so that a slip of the hand cannot overwrite the database or a class's essays."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return not file.peek() or bool(open_backup(file)[0])


def describe_contents() -> str:
    return f"Accounts: {User.objects.count()}, exams: {Exam.objects.count()}, essays: {Essay.objects.count()}."
