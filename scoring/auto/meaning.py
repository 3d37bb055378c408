"""The signals that come from models: sentence vectors, and entailment."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from scoring.auto.key import Key
from scoring.auto.packing import sketch, unit
from scoring.auto.passage import Passage, grams_of
from scoring.auto.wording import nearest_model
from scoring.models import encoder, entailment
from scoring.models.entailment import Pair
from scoring.text import normalise
from scoring.types import Options, Progress, Prompt

# A model reads only so much at once, so a longer sentence is read in pieces, cut after a comma if there is one.
PIECE = {
    "ja": re.compile(r".{1,150}\Z|.{40,150}[、,\s]|.{150}", re.DOTALL),
    "en": re.compile(r".{1,450}\Z|.{150,450}[,;:]|.{150,450}\s|.{450}", re.DOTALL),
}
# A Japanese sentence often makes several statements, and the models cannot tell how many of them an answer has.
CLAUSE = re.compile(r".{12,}?[、,](?=.{9})|.+", re.DOTALL)
LONGEST_SENTENCE, LONGEST_KEY_POINT = 28, 55
"""In characters, before it is cut into clauses. A teacher means a key point as one statement."""
SHORTEST_PREMISE = {"ja": 50, "en": 150}
"""In characters."""
UNRELATED, RELATED = 0.2, 0.5
"""How much an answer bears on what is expected, by vectors and letters together."""


@dataclass
class Meaning:
    """What the models made of one answer. With no models, it is empty."""

    signals: dict[str, float] = field(default_factory=dict)
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    relevance: float | None = None
    """The answer's cosine with the question or a model answer, whichever is nearer."""
    closeness: np.ndarray | None = None
    """The cosine of each key point with each of the answer's sentences."""
    entailed: list[float] | None = None
    """For each key point, the probability that the answer entails it."""


@dataclass(frozen=True)
class Pieces:
    """A passage as the models read it."""

    texts: list[str]
    sentence_starts: list[int]
    grams: list[frozenset[str]]
    vectors: np.ndarray
    """A row for each piece; zeros without an encoder."""

    @property
    def centre(self) -> np.ndarray:
        return unit(np.array([len(text) for text in self.texts]) @ self.vectors)


class Check(NamedTuple):
    """Part of an answer, and a statement that it should entail."""

    pair: Pair
    bearing: float


def chosen_models(prompt: Prompt, options: Options) -> tuple[Path | str | None, Path | str | None]:
    """The encoder and the entailment model. With only a reference text, there is nothing to entail."""
    encoding = encoder.DEFAULTS[prompt.language] if options.encoder == "default" else options.encoder
    entailing = entailment.DEFAULTS[prompt.language] if options.entailment == "default" else options.entailment
    return encoding, entailing if prompt.model_answers or prompt.key_points else None


def _split(sentence: str, language: str, longest: float) -> list[str]:
    pieces = PIECE[language].findall(normalise(sentence))
    return [clause for piece in pieces for clause in (CLAUSE.findall(piece) if len(piece) > longest else [piece])]


class Reader:
    """Reads the answers to one prompt with whichever models are turned on."""

    def __init__(self, key: Key, options: Options, progress: Progress) -> None:
        encoding, entailing = chosen_models(key.prompt, options)
        self._key = key
        self._encoder = encoder.Encoder(encoding, options.cache, progress) if encoding else None
        self._judge = entailment.Judge(entailing, options.precision, options.cache, progress) if entailing else None
        self._of_key: dict[str, Pieces] = {}
        self.sources = [model.source for model in (self._encoder, self._judge) if model]

    def read(self, answers: Sequence[Passage]) -> list[Meaning]:
        meanings = [Meaning() for _ in answers]
        pieces = self._cut(answers) if self.sources else []
        if self._encoder:
            for meaning, own in zip(meanings, pieces, strict=True):
                self._compare(meaning, own)
        if self._judge:
            self._infer(self._judge, meanings, answers, pieces)
        return meanings

    def _cut(self, passages: Sequence[Passage], longest: float = math.inf) -> list[Pieces]:
        language = self._key.language
        cuts = [[_split(each.text, language, longest) for each in passage.sentences] for passage in passages]
        texts = [[text for sentence in cut for text in sentence] for cut in cuts]
        vectors = self._encoder.encode(texts) if self._encoder else [np.zeros((len(own), 1)) for own in texts]
        return [
            Pieces(own, np.cumsum([0, *map(len, cut[:-1])]).tolist(), [grams_of(text, language) for text in own], rows)
            for cut, own, rows in zip(cuts, texts, vectors, strict=True)
        ]

    def _pieces(self, passage: Passage) -> Pieces:
        """One of the key's texts."""
        key = self._key
        if passage.text not in self._of_key:
            longest = math.inf
            if key.language == "ja" and passage in (*key.models, *key.points):
                longest = LONGEST_KEY_POINT if passage.text in key.prompt.key_points else LONGEST_SENTENCE
            [self._of_key[passage.text]] = self._cut([passage], longest)
        return self._of_key[passage.text]

    def _compare(self, meaning: Meaning, answer: Pieces) -> None:
        key, centre = self._key, answer.centre
        meaning.vectors["topic"] = centre
        subjects = [text for text in (key.question, *(key.models or [key.lecture])) if text.sentences]
        meaning.relevance = max((float(self._pieces(text).centre @ centre) for text in subjects), default=None)
        if key.question.sentences:
            meaning.signals["restating"] = float(self._pieces(key.question).centre @ centre)
        if key.models:
            cosines = [self._pieces(model).vectors @ answer.vectors.T for model in key.models]
            meaning.signals["coverage"] = max(float(table.max(axis=1).mean()) for table in cosines)
            meaning.signals["focus"] = max(float(table.max(axis=0).mean()) for table in cosines)
            points = np.array([self._pieces(point).centre for point in key.points])
            meaning.closeness = np.maximum.reduceat(points @ answer.vectors.T, answer.sentence_starts, axis=1)

    def _infer(
        self, judge: entailment.Judge, meanings: Sequence[Meaning], answers: Sequence[Passage], pieces: Sequence[Pieces]
    ) -> None:
        """The score rests on the teacher's key points, or else on the model answer that the answer is nearest to."""
        key = self._key
        asked = []
        for answer, own in zip(answers, pieces, strict=True):
            by_point = [self._checks(own, point) for point in key.points]
            on_points = [check for checks in by_point for check in checks]
            scored = on_points if key.prompt.key_points else self._checks(own, nearest_model(key, answer))
            asked.append((by_point, on_points, scored))
        every = [check.pair for _, on_points, scored in asked for check in (*on_points, *scored)]
        verdicts = dict(zip(every, judge.judge(every), strict=True))
        for meaning, (by_point, on_points, scored) in zip(meanings, asked, strict=True):
            meaning.entailed = [
                fmean(math.exp(verdicts[check.pair].entailment) for check in checks) for checks in by_point
            ]
            meaning.vectors["verdicts"] = sketch(np.concatenate([verdicts[check.pair].state for check in on_points]))
            # Given an unrelated premise, such as わかりません, the model may find that it entails anything.
            credit = float(np.interp(max(check.bearing for check in scored), [UNRELATED, RELATED], [0, 1]))
            deciding = [verdicts[check.pair] for check in scored]
            odds = [verdict.entailment - verdict.contradiction for verdict in deciding]
            meaning.signals["entailment"] = credit * fmean(math.exp(verdict.entailment) for verdict in deciding)
            meaning.signals["stance"] = fmean(min(each, credit * each) for each in odds)

    def _checks(self, answer: Pieces, expected: Passage) -> list[Check]:
        """Each piece of an expected text, after the parts of the answer that bear on it most.

        They are chosen from the whole answer, and serve as well as all of it in half of the time.
        """
        language, wanted, checks = self._key.language, self._pieces(expected), []
        for text, grams, vector in zip(wanted.texts, wanted.grams, wanted.vectors, strict=True):
            bearing = answer.vectors @ vector + [len(grams & own) / (len(grams) or 1) for own in answer.grams]
            order = np.argsort(-bearing, kind="stable")
            lengths = np.cumsum([len(answer.texts[index]) for index in order])
            chosen = sorted(order[: max(2, int(np.searchsorted(lengths, SHORTEST_PREMISE[language])) + 1)])
            premise = (" " if language == "en" else "").join(answer.texts[index] for index in chosen)
            checks.append(Check((premise, text), float(bearing.max())))
        return checks
