"""Remembered model outputs: the latest in memory, and all of them on disk if a folder is named.

An entry is a digest of the input and an array's bytes, so the cache holds neither text nor anything that runs.
"""

import hashlib
import json
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np

from scoring.types import ResourceError

Input = TypeVar("Input")

MEMORY_BYTES = 128 * 2**20
ENTRY_OVERHEAD = 200


class Memory:
    """Forgets what was used longest ago, once it is full."""

    def __init__(self, capacity: int) -> None:
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._free = capacity
        self._lock = threading.Lock()

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: bytes, value: bytes) -> None:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value
                self._free -= len(value) + ENTRY_OVERHEAD
            while self._free < 0:
                self._free += len(self._entries.popitem(last=False)[1]) + ENTRY_OVERHEAD


memory = Memory(MEMORY_BYTES)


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
    keys = [digest([source, item]) for item in inputs]
    found = {key: value for key in keys if (value := memory.get(key)) is not None}
    if folder is not None and (wanted := set(keys) - found.keys()):
        with _database(folder) as database:
            for key in wanted:
                found.update(database.execute("SELECT key, value FROM outputs WHERE key = ?", [key]))
    if missing := {key: item for key, item in zip(keys, inputs, strict=True) if key not in found}:
        arrays = compute(list(missing.values()))
        computed = {key: array.astype("<f2").tobytes() for key, array in zip(missing, arrays, strict=True)}
        if folder is not None:
            with _database(folder) as database:
                database.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", computed.items())
        found |= computed
    for key, value in found.items():
        memory.put(key, value)
    return [np.frombuffer(found[key], "<f2").astype(np.float64) for key in keys]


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
