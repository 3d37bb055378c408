"""Keeping students' data from the computer's other users, and out of the logs."""

import logging
import stat
import traceback
from contextlib import suppress
from pathlib import Path

from django.core.management.utils import get_random_secret_key
from filelock import FileLock


def keep_to_owner(folder: Path) -> None:
    """Close a data folder that was made by hand. One that all users share, such as /tmp, is not ours to close."""
    if not folder.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):  # Someone else owns it.
            folder.chmod(0o700)


def stored_secret(folder: Path) -> str:
    """The installation's secret key, made by whichever process asks first."""
    path = folder / "secret"
    with FileLock(folder / "secret.lock", mode=0o600):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(get_random_secret_key())
        return path.read_text()


def is_worth_logging(record: logging.LogRecord) -> bool:
    """A 503 from /healthz is an answer, not an error."""
    return getattr(record, "status_code", None) != 503


class DiscreetFormatter(logging.Formatter):
    """Says what went wrong and where, but never quotes data.

    An exception's message may hold an essay, and a library's message a name or a URL with a token. So of an
    exception it keeps the type and the stack, and of a request the URL's pattern.
    """

    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("essaygrader."):
            message = record.getMessage()
        elif match := getattr(getattr(record, "request", None), "resolver_match", None):
            message = f"at /{match.route}"
        else:
            message = f"in {record.funcName}"
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}\n"
        return (heading + _stacks(record.exc_info[1] if record.exc_info else None)).rstrip()


def causes(error: BaseException | None) -> list[BaseException]:
    """An error, then the one behind it, and so on."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def _stacks(error: BaseException | None) -> str:
    return "".join(
        "".join(traceback.format_tb(each.__traceback__)) + f"{type(each).__module__}.{type(each).__qualname__}\n"
        for each in reversed(causes(error))
    )
