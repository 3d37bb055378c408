"""The signals that come from sentence vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scoring.auto.key import Key
from scoring.auto.packing import unit
from scoring.auto.passage import Passage
from scoring.models.encoder import Encoder
from scoring.text import normalise
from scoring.text.splitting import clauses

# The encoder reads only so much at once, so a longer sentence is read in pieces, cut after a comma if there is one.
PIECE = {
    "ja": re.compile(r".{1,150}\Z|.{40,150}[、,\s]|.{150}", re.DOTALL),
    "en": re.compile(r".{1,450}\Z|.{150,450}[,;:]|.{150,450}\s|.{450}", re.DOTALL),
}


@dataclass(frozen=True)
class Meaning:
    """What the encoder made of one answer. Without an encoder, it is empty."""

    signals: dict[str, float] = field(default_factory=dict)
    topic: np.ndarray | None = None
    relevance: float | None = None
    """The answer's cosine with the question or a model answer, whichever is nearer."""


class Vectors(NamedTuple):
    pieces: np.ndarray
    centre: np.ndarray


def meanings_of(encoder: Encoder, key: Key, answers: Sequence[Passage]) -> list[Meaning]:
    def encode(passages: Sequence[Passage], in_clauses: bool = False) -> list[Vectors]:
        texts = [_pieces(passage, key.language, in_clauses) for passage in passages if passage.sentences]
        return [
            Vectors(rows, unit(np.array([len(text) for text in own]) @ rows))
            for own, rows in zip(texts, encoder.encode(texts), strict=True)
        ]

    question, models = encode([key.question]), encode(key.models, in_clauses=True)
    subjects = [*question, *(encode([key.lecture]) if key.prompt.opinion or not models else models)]
    meanings = []
    for answer in encode(answers):
        signals = {"restating": float(question[0].centre @ answer.centre)} if question else {}
        if cosines := [model.pieces @ answer.pieces.T for model in models]:
            signals["coverage"] = max(float(table.max(axis=1).mean()) for table in cosines)
            signals["focus"] = max(float(table.max(axis=0).mean()) for table in cosines)
        relevance = max((float(each.centre @ answer.centre) for each in subjects), default=None)
        meanings.append(Meaning(signals, answer.centre, relevance))
    return meanings


def _pieces(passage: Passage, language: str, in_clauses: bool) -> list[str]:
    pieces = [piece for sentence in passage.sentences for piece in PIECE[language].findall(normalise(sentence.text))]
    return [clause for piece in pieces for clause in clauses(piece)] if in_clauses else pieces
