"""How the database waits, is read in bulk, fails and forgets."""

import errno
import json
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import TextField
from django.db.models.functions import Cast
from psycopg2 import errors as postgresql

from essaygrader.privacy import causes

LOCK_SECONDS = 5
LEAST_FREE_BYTES = 2**20
LOW_BYTES = 500 * 2**20
TURN_SECONDS = 1

_turn = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that starts the moment that this process's last one ends.

    SQLite waits for its lock by sleeping, up to 100 ms at a time, so in a crowd it stands idle while everyone sleeps.
    The queue is only a courtesy: whoever tires of it waits for the database itself.
    """
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block and _turn.acquire(timeout=TURN_SECONDS):
            stack.callback(_turn.release)
        with transaction.atomic():
            yield


def as_text(json_column: str) -> Cast:
    """For a column in which thousands of rows have a few values. `json_reader` then parses each of those once."""
    return Cast(json_column, TextField())


def json_reader() -> Callable[[str], Any]:
    """Equal texts give one and the same object, so nothing may change what it gives."""
    return cache(json.loads)


def limit_waits(idle_seconds: int) -> None:
    """Have PostgreSQL refuse this process a long wait for a lock, and free its locks if it falls silent.

    Only the server and workers ask for it. A backup to a slow pipe, or an upgrade, may take as long as it needs.
    """

    def set_limits(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = %s", [1000 * LOCK_SECONDS])
            cursor.execute("SET idle_in_transaction_session_timeout = %s", [1000 * idle_seconds])
            cursor.execute("SET jit = off")  # Compiling a query of many joins takes far longer than running it.

    if connection.vendor == "postgresql":
        connection_created.connect(set_limits, weak=False)
        connection.close()


def lift_variable_limit(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Django 5.2 assumes that SQLite takes 999 values in a statement, and so splits an exam's seats into hundreds."""
    if connection.vendor == "sqlite":
        limit = connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        connection.features.max_query_params = limit


def is_busy(error: BaseException | None) -> bool:
    """Whether it gave up waiting for someone else's change."""
    return any(
        isinstance(each, postgresql.LockNotAvailable | postgresql.DeadlockDetected)
        or _sqlite_code(each) == sqlite3.SQLITE_BUSY
        for each in causes(error)
    )


def is_disk_full(error: BaseException | None) -> bool:
    return any(
        isinstance(each, postgresql.DiskFull)
        or _sqlite_code(each) == sqlite3.SQLITE_FULL
        # What SQLite says when it is one of its side files that cannot grow.
        or (_sqlite_code(each) in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and not has_room())
        or (isinstance(each, OSError) and each.errno in (errno.ENOSPC, errno.EDQUOT))
        for each in causes(error)
    )


def _sqlite_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits only refine it.


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA).free


def has_room() -> bool:
    return free_bytes() >= LEAST_FREE_BYTES


def describe_fault(error: Exception) -> str:
    """For the log, which never quotes an error's own message."""
    if is_disk_full(error):
        return "The disk is full"
    return "The database is busy" if is_busy(error) else f"The database cannot be reached ({type(error).__name__})"


def erase_deleted() -> None:
    """SQLite overwrites deleted rows only in its log, until that is copied back into the file and emptied.

    It holds writers up while it waits for readers, so it soon gives up. Housekeeping calls it again.
    """
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0.2)) as own:
            own.execute("PRAGMA wal_checkpoint(TRUNCATE)")
