"""How far an answer covers each key point, and with which sentence."""

from collections.abc import Iterator

import numpy as np

from scoring.auto.key import Key
from scoring.auto.meaning import Meaning
from scoring.auto.passage import Passage
from scoring.auto.polarity import reversals
from scoring.auto.wording import letter_recall, recall
from scoring.types import Coverage, Span

COVERED, PARTLY, RELATED = 0.6, 0.28, 0.15
UNRELATED, SYNONYMOUS = 0.3, 0.9
"""Cosines between sentences."""


def coverage_of(strength: float) -> Coverage:
    return Coverage.COVERED if strength >= COVERED else Coverage.PARTLY if strength >= PARTLY else Coverage.MISSING


def cover_points(key: Key, answer: Passage, meaning: Meaning) -> Iterator[tuple[float, Span]]:
    """Each point's strength from 0 to 1, and its sentence. Half is entailment, and half is likeness."""
    for index, point in enumerate(key.points):
        bearing = np.array([letter_recall(key, point, sentence) for sentence in answer.sentences])
        strength = worded = (recall(key, point, answer) + letter_recall(key, point, answer)) / 2
        if meaning.closeness is not None:
            cosines = meaning.closeness[index]
            bearing += cosines
            strength = (strength + float(np.interp(cosines.max(), [UNRELATED, SYNONYMOUS], [0, 1]))) / 2
        sentence = answer.sentences[int(bearing.argmax())]
        is_opposed = reversals(sentence.claims, point.claims) > 0
        # Given two unrelated texts, the entailment model sometimes guesses.
        credit = min(1, strength / RELATED)
        strength = 0.0 if is_opposed else strength
        if meaning.entailed is not None:
            strength = (strength + credit * meaning.entailed[index]) / 2
        if meaning.entailed is None or key.is_open:
            strength **= 0.75  # Without entailment, or with the student's own example, a good answer looks less alike.
        yield strength if is_opposed or worded < 1 else max(strength, COVERED), sentence.span
