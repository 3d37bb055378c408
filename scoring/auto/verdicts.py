"""What an answer does with each key point: by the judge, or else by words alone."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from scoring.auto.key import Key
from scoring.auto.passage import Passage
from scoring.auto.polarity import reversals
from scoring.auto.wording import letter_recall, likeness, recall
from scoring.models.judge import VERDICTS, Finding, Judge
from scoring.types import Coverage

COVERED, PARTLY, MISSING, WRONG = map(VERDICTS.index, Coverage)
CREDIT = np.array([1, 0.5, 0, 0])
"""What each verdict earns."""
COSTS = 0.15 * (1 - np.eye(len(CREDIT))) + 0.85 * (CREDIT[:, None] - CREDIT) ** 2
"""Of giving one verdict where another is true: some for any false reason, and more for each point that it moves."""
NEAREST_MODELS = 4
"""Of many model answers, an answer is judged against the first and this many of those most like it."""


class Judgement(NamedTuple):
    points: list[Finding]
    """One for each of `key_points_of(prompt)`."""
    signals: dict[str, float]
    model: int | None = None
    """The index of the model answer that the judge's signals rest on, if they rest on one."""

    @property
    def takes_up_a_point(self) -> bool:
        return any(verdict_of(point.chances) != MISSING for point in self.points)


def verdict_of(chances: np.ndarray) -> np.ndarray:
    """The index of the verdict to give, for each row of chances."""
    return (chances @ COSTS).argmin(axis=-1)


def earned(chances: np.ndarray) -> np.ndarray:
    """Halfway between what the verdict earns and what is expected, so that a score neither jumps nor strays from it."""
    return (CREDIT[verdict_of(chances)] + chances @ CREDIT) / 2


def by_judge(judge: Judge, key: Key, answers: Sequence[Passage]) -> list[Judgement]:
    """The score rests on the teacher's key points, or else on the model answer of which most is stated."""
    chosen = [_schemes_for(key, answer) for answer in answers]
    others = [wording.text for each in key.wordings for wording in each]  # With them there is only the one scheme.
    questions = [
        (answer.text, [statement for point in key.schemes[index] for statement in point] + others)
        for answer, indices in zip(answers, chosen, strict=True)
        for index in indices
    ]
    found = iter(judge.judge(questions))
    return [_judgement(key, dict(zip(indices, found, strict=False))) for indices in chosen]


def _schemes_for(key: Key, answer: Passage) -> list[int]:
    others = sorted(range(1, len(key.schemes)), key=lambda index: -likeness(key, key.model_answers[index], answer))
    return [0, *others[:NEAREST_MODELS]]


def _judgement(key: Key, by_scheme: dict[int, list[Finding]]) -> Judgement:
    chances = {index: np.array([finding.chances for finding in found]) for index, found in by_scheme.items()}
    first = iter(by_scheme[0])
    points = [_together(list(islice(first, len(point)))) for point in key.schemes[0]]
    if any(key.wordings):
        points = [_best_of([own, *islice(first, len(each))]) for own, each in zip(points, key.wordings, strict=True)]
        chances[0] = np.array([point.chances for point in points])
    best = max(chances, key=lambda index: earned(chances[index]).mean())
    credit, wrong = float(earned(chances[best]).mean()), float(chances[best][:, WRONG].mean())
    # To lenient raters the first of the credit tells more than the last, hence the square root.
    signals = {"credit": credit, "wrong": wrong, "stated": math.sqrt(credit)}
    return Judgement(points, signals, None if key.prompt.key_points else best)


def _together(parts: Sequence[Finding]) -> Finding:
    """A point of several statements is covered if all are, missing if all are, and wrong if any is."""
    each = np.array([part.chances for part in parts])
    covered, missing, sound = each[:, COVERED].prod(), each[:, MISSING].prod(), (1 - each[:, WRONG]).prod()
    chances = np.array([covered, max(0, sound - covered - missing), missing, 1 - sound])
    deciding = each[:, WRONG] if verdict_of(chances) == WRONG else each @ CREDIT
    return Finding(chances, parts[int(deciding.argmax())].sentence, np.mean([part.state for part in parts], axis=0))


def _best_of(wordings: Sequence[Finding]) -> Finding:
    """A point earns what its best wording does. The vector stays the first's, so that answers can be compared."""
    best = max(wordings, key=lambda finding: finding.chances @ CREDIT)
    return Finding(best.chances, best.sentence, wordings[0].state)


def by_words(key: Key, answer: Passage) -> Judgement:
    """A first guess, from how much of each point's wording the answer has. It never calls a point wrong."""
    wordings = ([point, *others] for point, others in zip(key.points, key.wordings, strict=True))
    return Judgement([_best_of([_from_words(key, wording, answer) for wording in each]) for each in wordings], {})


def _from_words(key: Key, point: Passage, answer: Passage) -> Finding:
    nearest = int(np.argmax([letter_recall(key, point, sentence) for sentence in answer.sentences]))
    is_opposed = reversals(answer.sentences[nearest].claims, point.claims) > 0
    shared = 0.0 if is_opposed else (recall(key, point, answer) + letter_recall(key, point, answer)) / 2
    covered, missing = np.interp(shared, [0.35, 0.65], [0, 1]), np.interp(shared, [0.05, 0.3], [1, 0])
    return Finding(np.array([covered, 1 - covered - missing, missing, 0]), nearest, np.zeros(1))
