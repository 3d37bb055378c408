"""What the answers of a class show about one another."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from scoring.auto.packing import unit, unpack_directions, unpack_sets
from scoring.types import Coverage, Flag, Measurement

LANDMARKS = 256
"""How many answers every other is compared with."""
# How much each kind of likeness counts, against a rating's own noise of 1.
LIKENESS = {"words": 0.6, "pairs": 0.6, "topic": 0.5, "verdicts": 0.3}
VECTORS = ("topic", "verdicts")
STRAYING = 0.3
"""The share of off-topic answers at which the whole class is in doubt."""

LEAST_COPIED = 12
"""In shingles: about twenty Japanese characters, or fourteen English words."""
COMMONPLACE = 25
"""Wording that more different answers than this share came from the teaching, and not from a neighbour."""


class Classroom:
    """Different answers, in an order that depends only on their texts."""

    def __init__(self, measurements: Sequence[Measurement]) -> None:
        self.size = len(measurements)
        kinds = [kind for kind in LIKENESS if all(kind in found["prints"] for found in measurements)]
        self._prints = {
            kind: (unpack_directions if kind in VECTORS else unpack_sets)(
                [found["prints"][kind] for found in measurements]
            )
            for kind in kinds
        }
        names = [name for name in measurements[0]["signals"] if all(name in found["signals"] for found in measurements)]
        self.own_signals = {name: np.array([found["signals"][name] for found in measurements]) for name in names}
        is_off_topic = np.array([Flag.OFF_TOPIC in found["flags"] for found in measurements])
        self.strays = is_off_topic.sum() >= max(3, STRAYING * self.size)
        """Whether the class seems to answer some other question, as when the wrong model answer was pasted."""
        self.is_worthless = np.array([found["worthless"] for found in measurements]) | (is_off_topic & self.strays)
        self.is_open = measurements[0]["is_open"]
        self.basis = measurements[0]["basis"]
        self.chances = np.array([found["chances"] for found in measurements]).reshape(self.size, -1, len(Coverage))
        """Of each verdict, for each answer and key point."""
        self.is_judged = "verdicts" in self._prints
        # How close any answer comes to the question depends on the question, so only classmates give it a meaning.
        relative = {"restating": self.own_signals.pop("restating")} if "restating" in names else {}
        self.class_signals = relative | self._consensus() if self.size > 1 else {}
        self.features = self._features()
        """A row for each answer, such that the product of two rows is how alike the answers are."""

    @property
    def states(self) -> np.ndarray:
        """The judge's vector for each answer and key point."""
        shape = self.chances.shape[:2]
        return self._prints["verdicts"].reshape(*shape, -1) if self.is_judged else np.zeros((*shape, 1))

    def _consensus(self) -> dict[str, np.ndarray]:
        """How much of what the others commonly say an answer says too. Wrong answers differ; right ones agree."""
        words = self._prints["words"]
        counts = words.sum(axis=0)
        shared, own = words @ (counts - 1), words.sum(axis=1)
        signals = {"consensus": np.sqrt(shared / np.maximum(counts.sum() - own, 1))}
        if (topics := self._prints.get("topic")) is not None:
            signals["centrality"] = (topics @ topics.sum(axis=0) - 1) / (self.size - 1)
        return signals

    def _features(self) -> np.ndarray:
        """The Nyström method: exact for a small class, and linear in the size of a large one."""
        kernel = np.zeros((self.size, min(self.size, LANDMARKS)))
        for kind, rows in self._prints.items():
            if kind in VECTORS:
                rows = unit(rows - rows.mean(axis=0))
                kernel += LIKENESS[kind] * rows @ rows[:LANDMARKS].T
            else:
                rows = diags_array(np.maximum(rows.sum(axis=1), 1) ** -0.5) @ rows
                kernel += LIKENESS[kind] * (rows @ rows[:LANDMARKS].T).toarray()
        root = np.linalg.cholesky(kernel[:LANDMARKS] + 1e-4 * np.eye(kernel.shape[1]))
        return kernel @ np.linalg.inv(root).T


def find_twins(groups: Sequence[Sequence[int]], measurements: Sequence[Measurement]) -> dict[int, int]:
    """For each answer whose own wording is largely another's, the index of that other.

    Each measurement belongs to a group of identical answers.
    """
    wording = unpack_sets([found["own_wording"] for found in measurements])
    twins = {index: groups[other][0] for row, other in _closest(wording).items() for index in groups[row]}
    for group, size in zip(groups, wording.sum(axis=1), strict=True):
        if len(group) > 1 and size >= LEAST_COPIED:
            twins |= dict.fromkeys(group, group[0]) | {group[0]: group[1]}
    return twins


def _closest(wording: csr_array) -> dict[int, int]:
    """For each row that shares half of its wording with another, the row that it shares most with."""
    counts = wording.sum(axis=0)
    sizes = wording @ (counts <= COMMONPLACE).astype(float)
    rare: csr_array = wording[:, np.flatnonzero((counts > 1) & (counts <= COMMONPLACE))]
    pairs = (rare @ rare.T).tocoo()
    first, second, shared = pairs.row, pairs.col, pairs.data
    overlap = shared / np.sqrt(sizes[first] * sizes[second])
    alike = np.flatnonzero((first != second) & (shared >= LEAST_COPIED) & (overlap >= 0.5))
    closest_last = alike[np.lexsort((second[alike], overlap[alike]))]
    return dict(zip(first[closest_last].tolist(), second[closest_last].tolist(), strict=True))
