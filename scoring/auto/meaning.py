"""The signals that come from models: sentence vectors, and entailment."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from scoring.auto.key import Key
from scoring.auto.packing import unit
from scoring.auto.passage import Passage, grams_of
from scoring.auto.wording import nearest_model
from scoring.models import encoder, entailment
from scoring.models.entailment import Verdict
from scoring.text import normalise
from scoring.types import Options, Progress, Prompt

# In characters. A model reads only so much at once, so a longer sentence is read in pieces, cut after a comma.
PIECE = {
    "ja": re.compile(r".{1,150}\Z|.{40,150}[、,\s]|.{150}", re.DOTALL),
    "en": re.compile(r".{1,450}\Z|.{150,450}[,;:]|.{150,450}\s|.{450}", re.DOTALL),
}
SHORTEST_PREMISE = {"ja": 50, "en": 150}
STATE_SIZE = 384


@dataclass
class Meaning:
    """What the models made of one answer. With no models, it is empty."""

    signals: dict[str, float] = field(default_factory=dict)
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    closeness: np.ndarray | None = None
    """The cosine of each key point with each of the answer's sentences."""
    entailed: list[float] | None = None
    """For each key point, the probability that the answer entails it."""
    relevance: float | None = None
    """The cosine of the answer with the nearest model answer, the question or a passage of the lecture."""


@dataclass
class Pieces:
    """A passage as the models read it."""

    texts: list[str]
    sentence_starts: list[int]
    grams: list[frozenset[str]]
    vectors: np.ndarray

    @cached_property
    def centre(self) -> np.ndarray:
        return unit(np.array([len(text) for text in self.texts]) @ self.vectors)


def chosen_models(prompt: Prompt, options: Options) -> tuple[Path | str | None, Path | str | None]:
    """The encoder and the entailment model. With only a reference text, there is nothing to entail."""
    return (
        encoder.DEFAULTS[prompt.language] if options.encoder == "default" else options.encoder,
        None
        if not (prompt.model_answers or prompt.key_points)
        else entailment.DEFAULTS[prompt.language]
        if options.entailment == "default"
        else options.entailment,
    )


class Reader:
    """Reads the answers to one prompt with whichever models are turned on."""

    def __init__(self, key: Key, options: Options, progress: Progress) -> None:
        self.key = key
        encoding, entailing = chosen_models(key.prompt, options)
        self.encoder = encoder.Encoder(encoding, options.cache, progress) if encoding else None
        self.entailment = (
            entailment.Entailment(entailing, options.precision, options.cache, progress) if entailing else None
        )
        self._known: dict[str, Pieces] = {}

    def read(self, answers: Sequence[Passage]) -> list[Meaning]:
        meanings = [Meaning() for _ in answers]
        if not (self.encoder or self.entailment):
            return meanings
        pieces = self._cut(answers)
        if self.encoder:
            for meaning, own in zip(meanings, pieces, strict=True):
                self._compare(meaning, own)
        if self.entailment:
            asked = [self._pairs(answer, own) for answer, own in zip(answers, pieces, strict=True)]
            pairs = [pair for points, nearest in asked for point in (*points, nearest) for pair in point]
            verdicts = dict(zip(pairs, self.entailment.judge(pairs), strict=True))
            for meaning, (points, nearest) in zip(meanings, asked, strict=True):
                _infer(
                    meaning, [[verdicts[pair] for pair in point] for point in points], [verdicts[p] for p in nearest]
                )
        return meanings

    def _cut(self, passages: Sequence[Passage]) -> list[Pieces]:
        language, cuts = self.key.language, []
        for passage in passages:
            by_sentence = [PIECE[language].findall(normalise(sentence.text)) for sentence in passage.sentences]
            texts = [text for sentence in by_sentence for text in sentence]
            starts = np.cumsum([0, *map(len, by_sentence[:-1])]).tolist()
            cuts.append(Pieces(texts, starts, [grams_of(text, language) for text in texts], np.zeros((len(texts), 1))))
        if self.encoder:
            for cut, vectors in zip(cuts, self.encoder.encode([cut.texts for cut in cuts]), strict=True):
                cut.vectors = vectors
        return cuts

    def _of_key(self, passage: Passage) -> Pieces:
        if passage.text not in self._known:
            [self._known[passage.text]] = self._cut([passage])
        return self._known[passage.text]

    def _compare(self, meaning: Meaning, answer: Pieces) -> None:
        key, signals = self.key, meaning.signals
        meaning.vectors["topic"] = answer.centre
        sources = [self._of_key(source) for source in key.models or [key.lecture] if source.sentences]
        cosines = [source.vectors @ answer.vectors.T for source in sources]
        if key.models:
            signals["coverage"] = max(float(table.max(axis=1).mean()) for table in cosines)
            signals["focus"] = max(float(table.max(axis=0).mean()) for table in cosines)
            points = np.array([self._of_key(point).centre for point in key.points])
            meaning.closeness = np.maximum.reduceat(points @ answer.vectors.T, answer.sentence_starts, axis=1)
        meaning.relevance = max((float(table.max()) for table in cosines), default=None)
        if key.question.sentences:
            signals["restating"] = float(self._of_key(key.question).centre @ answer.centre)

    def _pairs(self, answer: Passage, own: Pieces) -> tuple[list[list[entailment.Pair]], list[entailment.Pair]]:
        """What to ask about each key point, and about the model answer that the answer is scored against."""
        points = [self._ask(own, self._of_key(point)) for point in self.key.points]
        nearest = nearest_model(self.key, answer)
        if self.key.prompt.key_points or nearest is self.key.models[0]:
            return points, [pair for point in points for pair in point]
        return points, [
            pair for sentence in nearest.sentences for pair in self._ask(own, self._sentence(sentence.text))
        ]

    def _sentence(self, text: str) -> Pieces:
        return self._known.get(text) or self._of_key(self.key.read(text))

    def _ask(self, answer: Pieces, point: Pieces) -> list[entailment.Pair]:
        """Each piece of a point, after the parts of the answer that bear on it most.

        They are chosen from the whole answer, and serve as well as all of it in half of the time.
        """
        pairs = []
        for text, grams, vector in zip(point.texts, point.grams, point.vectors, strict=True):
            bearing = answer.vectors @ vector + [len(grams & own) / (len(grams) or 1) for own in answer.grams]
            order = np.argsort(-bearing, kind="stable")
            lengths = np.cumsum([len(answer.texts[index]) for index in order])
            count = max(2, np.searchsorted(lengths, SHORTEST_PREMISE[self.key.language]) + 1)
            joint = " " if self.key.language == "en" else ""
            pairs.append((joint.join(answer.texts[index] for index in sorted(order[:count])), text))
        return pairs


def _infer(meaning: Meaning, points: list[list[Verdict]], nearest: list[Verdict]) -> None:
    meaning.entailed = [fmean(math.exp(verdict.entailment) for verdict in point) for point in points]
    meaning.signals["entailment"] = fmean(math.exp(verdict.entailment) for verdict in nearest)
    meaning.signals["stance"] = fmean(verdict.entailment - verdict.contradiction for verdict in nearest)
    meaning.vectors["verdicts"] = _sketch(np.concatenate([verdict.state for point in points for verdict in point]))


def _sketch(vector: np.ndarray) -> np.ndarray:
    """A short vector with nearly the same cosines: entries are given fixed random signs, and folded together."""
    signs = np.random.RandomState(0).choice([-1.0, 1.0], len(vector))
    return np.bincount(np.arange(len(vector)) % STATE_SIZE, vector * signs, STATE_SIZE)
