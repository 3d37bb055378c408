"""The signals that come from comparing words."""

import math
from collections.abc import Collection, Set

from scoring.auto.key import GIVEN_AWAY, Key
from scoring.auto.passage import Passage, Sentence
from scoring.auto.polarity import reversals

FULL_VOCABULARY = 12
"""The weight of taught words, about six rare ones, past which more add little."""


def wording_signals(key: Key, answer: Passage) -> dict[str, float]:
    signals = {
        "terms": 1 - math.exp(-key.weight(answer.words & key.taught) / FULL_VOCABULARY),
        "echo": share(answer.words, key.question.words),
        "lifted": share(answer.shingles, key.lecture_wording),
        "reversals": math.log1p(reversals(answer.claims, key.truths)),
    }
    if key.models:
        # The first matches tell more than the last, hence the square roots.
        signals["recall"] = math.sqrt(max(recall(key, model, answer) for model in key.models))
        signals["letters"] = math.sqrt(max(letter_recall(key, model, answer) for model in key.models))
        signals["length"] = math.log(0.1 + min(1.5, len(answer.grams) / (len(key.models[0].grams) or 1)))
    return signals


def share(items: Collection[str], among: Set[str]) -> float:
    return sum(item in among for item in items) / len(items) if items else 0.0


def recall(key: Key, model: Passage, answer: Passage) -> float:
    """How much of the model's words the answer has, affirming and denying as the model does."""
    if not (whole := key.weight(word for word, _ in model.stated)):
        return float(answer.surfaces == model.surfaces)
    return key.weight(word for word, _ in model.stated & answer.stated) / whole


def letter_recall(key: Key, model: Passage, answer: Passage | Sentence) -> float:
    def weight(grams: frozenset[str]) -> float:
        return len(grams) - (1 - GIVEN_AWAY) * len(grams & key.question.grams)

    return weight(model.grams & answer.grams) / (weight(model.grams) or 1)


def nearest_model(key: Key, answer: Passage) -> Passage:
    if len(key.models) == 1:
        return key.models[0]
    return max(key.models, key=lambda model: recall(key, model, answer) + letter_recall(key, model, answer))
