"""The signals that come from comparing words."""

import math
from collections.abc import Collection, Sequence, Set

from scoring.auto.key import GIVEN_AWAY, Key
from scoring.auto.passage import Passage, Sentence
from scoring.auto.polarity import reversals

# What a model answer is like, for a prompt that has none.
USUAL_LENGTH = {"ja": 150, "en": 100}
USUAL_ECHO, USUAL_LIFTED = 0.18, 0.3
WEIGHT_PER_CHARACTER = {"ja": 0.35, "en": 0.12}


def wording_signals(key: Key, answer: Passage) -> dict[str, float]:
    echo, lifted = share(answer.words, key.question.words), share(answer.shingles, key.lecture_wording)
    # What the model answer itself takes from the question or the lecture is not held against an answer.
    if key.models:
        expected = key.weight(key.models[0].words)
        echo -= share(key.models[0].words, key.question.words)
    else:
        length = math.sqrt((key.limit or USUAL_LENGTH[key.language]) * len(answer.text))
        expected = WEIGHT_PER_CHARACTER[key.language] * length
        echo, lifted = echo - USUAL_ECHO, max(0, lifted - USUAL_LIFTED)
    signals = {
        "terms": 1 - math.exp(-3 * key.weight(answer.words & key.taught) / (expected or 1)),
        "echo": echo,
        "lifted": lifted,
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


def likeness(key: Key, model: Passage, answer: Passage) -> float:
    return recall(key, model, answer) + letter_recall(key, model, answer)


def nearest_model(key: Key, answer: Passage, among: Sequence[Passage]) -> Passage:
    return among[0] if len(among) == 1 else max(among, key=lambda model: likeness(key, model, answer))


def nearest_model_answer(key: Key, answer: Passage) -> int | None:
    """Its index among the key's models. The key points stand in only where there is no model answer."""
    return key.models.index(nearest_model(key, answer, key.model_answers or key.models)) if key.models else None
