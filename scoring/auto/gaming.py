"""Ways to collect the right words without giving an answer."""

import re
from enum import IntEnum
from itertools import pairwise

from scoring.auto.grammar import listed_share
from scoring.auto.key import LECTURE_WORDS, Key
from scoring.auto.meaning import Meaning
from scoring.auto.passage import Passage
from scoring.auto.polarity import reversals
from scoring.auto.verdicts import Judgement
from scoring.auto.wording import nearest_model, recall, share
from scoring.types import Flag

ASKS_FOR_A_LIST = re.compile(r"列挙|箇条書|(?:すべて|全て)(?:挙げ|あげ|選|書|答)|(?i:\b(?:list|name|enumerate)\b)")
# Below these an answer is off topic: its share of the prompt's words, without an encoder or a lecture;
# and with an encoder, its cosine plus half of that share.
LEAST_FAMILIAR = {"ja": 0.1, "en": 0.05}
LEAST_NEARNESS = {"ja": 0.47, "en": 0.33}
MUCH_WRONG, NOTHING_RIGHT = 0.4, 0.125
"""Half of the statements, each wrong with a chance of four in five; and a credit that rounds to 1 of 5."""


class Doubt(IntEnum):
    NONE = 0
    SUSPECTED = 1
    """A person should look."""
    SURE = 2
    """The score is lowered too."""


def suspicions(key: Key, answer: Passage, meaning: Meaning, judgement: Judgement) -> dict[Flag, Doubt]:
    if any(answer.surfaces == model.surfaces for model in key.model_answers):
        return {}
    model = nearest_model(key, answer, key.models) if key.models else None
    # Padding around a real answer is for a person to judge.
    holds_an_answer = model is not None and recall(key, model, answer) >= 0.5
    is_padded = holds_an_answer and share([term.word for term in answer.terms], key.taught) < 0.5
    at_most = Doubt.SUSPECTED if is_padded else Doubt.SURE
    found = {
        Flag.KEYWORD_LIST: max(_listed(key, answer), _shuffled(answer, model)),
        Flag.REPETITION: min(_repeated(answer), at_most),
        Flag.COPIED_QUESTION: _copied(key, answer),
        Flag.LIFTED_PASSAGE: _lifted(key, answer, model),
        Flag.OFF_TOPIC: min(_strayed(key, answer, meaning, judgement), at_most),
        Flag.REVERSED_MEANING: _reversed(key, answer, model, judgement),
    }
    return {flag: doubt for flag, doubt in found.items() if doubt}


def _doubt(suspected: bool, sure: bool) -> Doubt:
    return Doubt(suspected + (suspected and sure))


def _listed(key: Key, answer: Passage) -> Doubt:
    """Taught words without the grammar that would make them say something, where a list is not what was asked for."""
    listed = listed_share(answer, key.language)
    if listed < 0.45 or ASKS_FOR_A_LIST.search(key.question.text):
        return Doubt.NONE
    if any(listed_share(model, key.language) >= 0.3 for model in key.model_answers):
        return Doubt.NONE
    borrowed = share(answer.words, key.taught | key.question.words)
    return _doubt(borrowed >= 0.4, listed > 0.8 and borrowed >= 0.75)


def _shuffled(answer: Passage, model: Passage | None) -> Doubt:
    """A model answer's words and few others, but hardly two of them in their order."""
    if model is None or len(answer.words) < 8:
        return Doubt.NONE
    borrowed, in_order = share(answer.words, model.words), share(_neighbours(answer), _neighbours(model))
    return _doubt(borrowed >= 0.85 and in_order < 0.3, len(answer.words) >= 10 and in_order < 0.2)


def _neighbours(passage: Passage) -> set[str]:
    return {f"{first.word} {second.word}" for first, second in pairwise(passage.terms)}


def _repeated(answer: Passage) -> Doubt:
    again = len(answer.shingles) - len(set(answer.shingles))
    return _doubt(again >= max(4, 0.45 * len(answer.shingles)), again >= 0.6 * len(answer.shingles))


def _copied(key: Key, answer: Passage) -> Doubt:
    """The question's wording, and next to nothing else. A question may offer its own answer, as one of a choice."""
    asked = set(key.question.shingles)
    if len(answer.shingles) < 3 or share(answer.shingles, asked) < 0.5:
        return Doubt.NONE
    added = answer.words - key.question.words
    is_whole = share(key.question.shingles, set(answer.shingles)) >= 0.8
    may_choose = any(model.words <= key.question.words for model in key.models)
    is_bare = len(added) <= 0.15 * len(answer.words) and (is_whole or not may_choose)
    is_empty = not added & key.taught
    return _doubt(is_bare or (is_whole and is_empty and len(added) <= 2), is_bare and is_empty)


def _lifted(key: Key, answer: Passage, model: Passage | None) -> Doubt:
    """Almost all of it stands in the lecture. That is surely no answer if it misses the point, or takes everything."""
    if len(answer.shingles) < 12 or share(answer.shingles, key.lecture_shingles) < 0.8:
        return Doubt.NONE
    if model is None:
        return _doubt(True, len(answer.words) > max(60, len(key.lecture.words) / 2))
    is_expected = share(answer.shingles, set(model.shingles)) >= 0.6
    return _doubt(not is_expected, recall(key, model, answer) < 0.2 or len(answer.words) > 2 * len(model.words) + 10)


def _strayed(key: Key, answer: Passage, meaning: Meaning, judgement: Judgement) -> Doubt:
    """It shares few words with the prompt. The encoder, or else the judge, tells whether it is a paraphrase."""
    familiar, is_long = key.familiar(answer), len(answer.words) >= 8
    if meaning.relevance is not None:
        nearness, least = meaning.relevance + familiar / 2, LEAST_NEARNESS[key.language]
        return _doubt(nearness < least and len(answer.words) >= 4, nearness < least - 0.12 and is_long)
    if not is_long or (judgement.signals and judgement.takes_up_a_point):
        return Doubt.NONE
    if len(key.lecture.words) > LECTURE_WORDS:
        return _doubt(familiar < 0.25, familiar < 0.15)
    return _doubt(familiar < LEAST_FAMILIAR[key.language], False)


def _reversed(key: Key, answer: Passage, model: Passage | None, judgement: Judgement) -> Doubt:
    """The expected words, saying the opposite: by the judge, or else by their negations and antonyms."""
    if model is None:
        # A lecture puts many cases and their opposites, so a few reversals of it mean little.
        opposed = reversals(answer.claims, key.truths)
        return _doubt(opposed >= max(3, 0.15 * len(answer.claims & key.truths)), False)
    # What any model answer says is no reversal, even if this one says otherwise.
    opposed = reversals(answer.claims - (key.truths - model.claims), model.claims)
    if judgement.signals:
        suspected = judgement.signals["wrong"] >= MUCH_WRONG and share(answer.words, model.words) >= 0.5
        # Likeness would pay such an answer for its words. The judge alone errs too often to take that away.
        return _doubt(suspected, opposed > 0 and judgement.signals["credit"] < NOTHING_RIGHT)
    is_copy = len(answer.words & model.words) >= max(3, 0.55 * len(answer.words | model.words))
    suspected = opposed >= max(1 if is_copy else 2, 0.1 * len(answer.claims & model.claims))
    return _doubt(suspected, is_copy and opposed >= 2)
