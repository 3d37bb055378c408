"""How far an answer covers each key point, and with which sentence."""

import numpy as np

from scoring.auto.key import Key
from scoring.auto.meaning import Meaning
from scoring.auto.passage import Passage
from scoring.auto.polarity import reversals
from scoring.auto.wording import letter_recall, recall
from scoring.types import Coverage, Span


def cover_points(key: Key, answer: Passage, meaning: Meaning) -> list[tuple[Coverage, Span | None]]:
    found: list[tuple[Coverage, Span | None]] = []
    for index, point in enumerate(key.points):
        bearing = np.array([letter_recall(key, point, sentence) for sentence in answer.sentences])
        if meaning.closeness is not None:
            bearing += meaning.closeness[index]
        sentence = answer.sentences[int(bearing.argmax())]
        worded = (recall(key, point, answer) + letter_recall(key, point, answer)) / 2
        close = None if meaning.closeness is None else meaning.closeness[index].max()
        entailed = None if meaning.entailed is None else meaning.entailed[index]
        level = _level(worded, close, entailed, reversals(sentence.claims, point.claims) > 0)
        found.append((level, None if level is Coverage.MISSING else sentence.span))
    return found


def _level(worded: float, close: float | None, entailed: float | None, opposed: bool) -> Coverage:
    """From the share of the point's wording, the best cosine and the entailment, of which the last counts most."""
    alike = worded if close is None else (worded + np.clip((close - 0.3) / 0.6, 0, 1)) / 2
    if opposed and (entailed is None or entailed < 0.5):
        return Coverage.MISSING
    strength = alike if entailed is None else (alike + entailed) / 2
    if strength >= 0.6 or (worded == 1 and not opposed):
        return Coverage.COVERED
    return Coverage.PARTLY if strength >= 0.28 else Coverage.MISSING
