"""Latent semantic indexing and latent Dirichlet allocation, fitted by gensim and kept as plain arrays."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from scoring.models.research import import_gensim
from scoring.types import ResourceError

MOST_TOPICS = 200
SEED = 0
# LDA needs many updates to settle, so a small corpus is read several times.
LDA_DOCUMENT_VISITS = 2_000
LDA_MOST_PASSES = 20

Bag = list[tuple[int, float]]
Arrays = dict[str, np.ndarray]


class Vocabulary:
    """The words that a topic model knows, with their idf."""

    def __init__(self, words: Sequence[str], idf: Sequence[float]) -> None:
        self.words, self.idf = words, idf
        self._ids = {word: index for index, word in enumerate(words)}

    def bag(self, words: Iterable[str]) -> Bag:
        """A text's tf-idf vector (Takeuchi et al. 2021, equation 8)."""
        counts = Counter(self._ids[word] for word in words if word in self._ids)
        return [(index, count * self.idf[index]) for index, count in sorted(counts.items())]


@dataclass(frozen=True)
class Bags:
    """A corpus as gensim reads it, again and again, without holding it in memory."""

    vocabulary: Vocabulary
    documents: Iterable[Sequence[str]]
    size: int

    def __iter__(self) -> Iterator[Bag]:
        return map(self.vocabulary.bag, self.documents)

    def __len__(self) -> int:
        return self.size

    @property
    def rank(self) -> int:
        """The most topics that it could have."""
        return min(self.size, len(self.vocabulary.words))


class Lsi:
    """Equations 9-11."""

    def __init__(self, vocabulary: Vocabulary, arrays: Arrays) -> None:
        self._vocabulary, self._projection = vocabulary, arrays["lsi_projection"]

    @staticmethod
    def fit(bags: Bags, topics: int) -> Arrays:
        names = dict(enumerate(bags.vocabulary.words))
        models = import_gensim().models
        svd = models.LsiModel(bags, min(topics, MOST_TOPICS), names, chunksize=5_000, random_seed=SEED).projection
        # Equation 11 divides by the singular values. gensim's own `model[bag]` does not.
        return {"lsi_projection": (svd.u[:, : len(svd.s)] / svd.s).astype(np.float32)}

    def vector(self, words: Iterable[str]) -> np.ndarray:
        bag = self._vocabulary.bag(words)
        return np.array([weight for _, weight in bag]) @ self._projection[[index for index, _ in bag]]


class Lda:
    """Equations 15-16 and appendix A.1: tf-idf stands in for counts, and both priors are learnt."""

    def __init__(self, vocabulary: Vocabulary, arrays: Arrays) -> None:
        self._vocabulary = vocabulary
        # Inference reads only these two arrays, so the rest of the model is a stand-in of one word.
        self._model = import_gensim().models.LdaModel(num_topics=len(arrays["lda_alpha"]), id2word={0: ""})
        self._model.alpha, self._model.expElogbeta = arrays["lda_alpha"], arrays["lda_topics"]

    @staticmethod
    def fit(bags: Bags, topics: int) -> Arrays:
        model = import_gensim().models.LdaModel(
            bags,
            min(topics, MOST_TOPICS),
            dict(enumerate(bags.vocabulary.words)),
            alpha="auto",
            eta="auto",
            passes=lda_passes(len(bags)),
            eval_every=None,
            random_state=SEED,
            dtype=np.float64,  # With 200 topics, a rare word's weight underflows in 32 bits.
        )
        return {"lda_alpha": model.alpha.astype(np.float32), "lda_topics": model.expElogbeta.astype(np.float32)}

    def vector(self, words: Iterable[str]) -> np.ndarray:
        if not (bag := self._vocabulary.bag(words)):
            return np.zeros_like(self._model.alpha)  # The prior alone would resemble every text.
        # Inference starts from random numbers. Fresh ones keep a text's topics independent of the texts before it.
        model = copy(self._model)
        model.random_state = np.random.RandomState(SEED)
        [weights], _ = model.inference([bag])
        return weights / weights.sum()


def lda_passes(documents: int) -> int:
    return min(LDA_MOST_PASSES, 1 + LDA_DOCUMENT_VISITS // documents)


def save(path: Path, vocabulary: Vocabulary, arrays: Arrays) -> None:
    words = np.frombuffer("\n".join(vocabulary.words).encode(), dtype=np.uint8)
    contents: dict[str, Any] = {"words": words, "idf": vocabulary.idf, **arrays}
    np.savez(path, allow_pickle=False, **contents)


def load(path: Path, kind: type[Lsi | Lda]) -> Lsi | Lda:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return kind(Vocabulary(arrays["words"].tobytes().decode().split("\n"), arrays["idf"].tolist()), arrays)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ResourceError(f"{path} cannot be read. Build the corpus again.") from error
