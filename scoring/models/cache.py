"""Remembered model outputs: the latest in memory, and all of them on disk if a folder is named.

An entry is a digest of the input and an array's bytes, so the cache holds neither text nor anything that runs.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np
from cachetools import LRUCache

from scoring.types import ResourceError

Input = TypeVar("Input")

MEMORY_BYTES = 192 * 2**20
ENTRY_OVERHEAD = 200

memory: LRUCache[bytes, bytes] = LRUCache(MEMORY_BYTES, lambda value: len(value) + ENTRY_OVERHEAD)
_using_memory = threading.Lock()


def digest(item: object) -> bytes:
    """Sixteen bytes that stand for anything that JSON can hold."""
    return hashlib.blake2b(json.dumps(item).encode(), digest_size=16).digest()


def remembered(
    source: str,
    inputs: Sequence[Input],
    compute: Callable[[list[Input]], Sequence[np.ndarray]],
    folder: Path | str | None = None,
) -> list[np.ndarray]:
    """A flat array for each input, computing only those that `source` has not given before."""
    found = remembered_bytes(
        source, inputs, lambda new: [each.astype("<f2").tobytes() for each in compute(new)], folder
    )
    return [np.frombuffer(each, "<f2").astype(np.float64) for each in found]


def remembered_bytes(
    source: str,
    inputs: Sequence[Input],
    compute: Callable[[list[Input]], Sequence[bytes]],
    folder: Path | str | None = None,
) -> list[bytes]:
    keys = [digest([source, item]) for item in inputs]
    with _using_memory:
        found = {key: memory[key] for key in keys if key in memory}
    if folder is not None and (wanted := set(keys) - found.keys()):
        with _database(folder) as database:
            for key in wanted:
                found.update(database.execute("SELECT key, value FROM outputs WHERE key = ?", [key]))
    if missing := {key: item for key, item in zip(keys, inputs, strict=True) if key not in found}:
        computed = dict(zip(missing, compute(list(missing.values())), strict=True))
        if folder is not None:
            with _database(folder) as database:
                database.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", computed.items())
        found |= computed
    with _using_memory:
        memory.update(found)
    return [found[key] for key in keys]


@contextmanager
def _database(folder: Path | str) -> Iterator[sqlite3.Connection]:
    """A connection of its own for each use, so that threads and forked workers share nothing."""
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / "model-outputs.sqlite3", timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
            yield database
    except (OSError, sqlite3.Error) as error:
        raise ResourceError(f"The cache in {folder} cannot be used: {error}") from error
