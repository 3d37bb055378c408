"""Whether an answer states each of some statements: wholly, partly, not at all, or wrongly."""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from scoring.models.adapters import Adapter, adapter_for
from scoring.models.cache import remembered
from scoring.models.loading import identify, locate
from scoring.types import Coverage, InputError, Progress

DEFAULTS = {
    "ja": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "en": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
}
PRECISIONS = ("float32", "bfloat16", "int8")
VERDICTS = tuple(Coverage)
STATE_SIZE = 96

Question = tuple[str, Sequence[str]]
"""An answer, and the statements to look for in it."""

_loading = threading.Lock()


class Finding(NamedTuple):
    """What the judge made of one statement in one answer."""

    chances: np.ndarray
    """Of each of `VERDICTS`."""
    sentence: int
    """The index of the answer's sentence that decides it."""
    state: np.ndarray
    """A vector that is alike for answers that treat the statement alike."""


class Reader(Protocol):
    def __call__(self, questions: Sequence[Question]) -> Iterable[list[list[Finding]]]:
        """For each question and each of its statements, a finding in every stretch of the answer."""


class Judge:
    """Downloads its model at once, but loads it only for a question that it has not seen."""

    def __init__(
        self, model: Path | str, adapter: str, precision: str | None, cache: Path | str | None, progress: Progress
    ) -> None:
        if precision not in (None, *PRECISIONS):
            raise InputError(f"Unknown precision {precision!r}. Choose from: {', '.join(PRECISIONS)}.")
        self._folder, self._precision, self._cache = locate(model, progress), precision, cache
        self._adapter = adapter_for(self._folder, adapter)
        self.source = f"judge {identify(self._folder, progress)} {self._adapter and self._adapter.digest} {precision}"

    def judge(self, questions: Sequence[Question]) -> list[list[Finding]]:
        arrays = remembered(self.source, questions, self._compute, self._cache)
        count = len(VERDICTS)
        return [
            [Finding(row[:count], int(row[count]), row[count + 1 :]) for row in array.reshape(len(statements), -1)]
            for array, (_, statements) in zip(arrays, questions, strict=True)
        ]

    def _compute(self, questions: list[Question]) -> list[np.ndarray]:
        with _loading:
            read = _reader(self.source, self._folder, self._adapter, self._precision)
        readable = [(_readable(answer), list(map(_readable, statements))) for answer, statements in questions]
        return [np.concatenate([_row(stretches) for stretches in found]) for found in read(readable)]


def _readable(text: str) -> str:
    """Tokenizers refuse half of a surrogate pair. One character takes its place, so that offsets hold."""
    return text.encode(errors="replace").decode()


def _row(stretches: Sequence[Finding]) -> np.ndarray:
    """A long answer is judged by the stretch that has most to say of the statement."""
    chances, sentence, state = min(stretches, key=lambda found: found.chances[VERDICTS.index(Coverage.MISSING)])
    return np.concatenate([chances, [sentence], _sketch(state)])


def _sketch(vector: np.ndarray) -> np.ndarray:
    """A short vector with nearly the same cosines: the entries get fixed random signs, and are folded together."""
    return np.bincount(np.arange(len(vector)) % STATE_SIZE, vector * _signs(len(vector)), STATE_SIZE)


@lru_cache(maxsize=8)
def _signs(count: int) -> np.ndarray:
    # Stored measurements must stay comparable, and only this generator's stream is promised never to change.
    return np.random.RandomState(0).choice([-1.0, 1.0], count)


@lru_cache(maxsize=3)
def _reader(source: str, folder: Path, adapter: Adapter | None, precision: str | None) -> Reader:
    """`source` is here so that a model whose files have changed is read again."""
    from scoring.models.readers import AdaptedReader, PlainReader

    return AdaptedReader(folder, adapter.path, precision) if adapter else PlainReader(folder)
