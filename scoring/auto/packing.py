"""Arrays as short strings, so that a class's measurements load quickly from JSON."""

import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array


def pack_set(items: Iterable[str]) -> str:
    """A set of strings, as four bytes each."""
    return _text(np.unique(np.fromiter(map(zlib.crc32, map(str.encode, items)), "<u4")))


def pack_direction(vector: np.ndarray) -> str:
    """A vector without its length, as a byte for each dimension."""
    return _text(np.round(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8))


def unpack_sets(packed: Sequence[str]) -> csr_array:
    """A row for each set, with a 1 for each of its items."""
    rows = [a2b_base64(text) for text in packed]
    items, columns = np.unique(np.frombuffer(b"".join(rows), "<u4"), return_inverse=True)
    starts = np.cumsum([0, *(len(row) // 4 for row in rows)])
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(items)))


def unpack_directions(packed: Sequence[str]) -> np.ndarray:
    """A row of unit length for each vector."""
    return unit(np.frombuffer(b"".join(map(a2b_base64, packed)), np.int8).reshape(len(packed), -1).astype(float))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _text(array: np.ndarray) -> str:
    return b2a_base64(array.tobytes(), newline=False).decode()
