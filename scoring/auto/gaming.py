"""Ways to collect the right words without giving an answer."""

import re
from collections.abc import Iterator
from enum import IntEnum

from scoring.auto.key import Key
from scoring.auto.meaning import Meaning
from scoring.auto.passage import Passage
from scoring.auto.polarity import reversals
from scoring.auto.wording import nearest_model, recall, share
from scoring.types import Flag

ASKS_FOR_A_LIST = re.compile(r"列挙|箇条書|(?:すべて|全て)(?:挙げ|あげ|選|書|答)|(?i:\b(?:list|name|enumerate)\b)")
NOMINAL = {"名詞", "代名詞", "接頭辞", "接頭詞", "接尾辞", "形状詞"}
PREDICATES = {"動詞", "形容詞", "助動詞"}


class Doubt(IntEnum):
    NONE = 0
    SUSPECTED = 1
    """A person should look."""
    SURE = 2
    """The score is lowered too."""


def suspicions(key: Key, answer: Passage, meaning: Meaning) -> dict[Flag, Doubt]:
    if any(answer.surfaces == model.surfaces for model in key.models):
        return {}
    found = {
        Flag.KEYWORD_LIST: max(_listed(key, answer), _shuffled(key, answer)),
        Flag.REPETITION: _repeated(answer),
        Flag.COPIED_QUESTION: _copied(key, answer),
        Flag.LIFTED_PASSAGE: _lifted(key, answer),
        Flag.OFF_TOPIC: _strayed(key, answer, meaning),
        Flag.REVERSED_MEANING: _reversed(key, answer, meaning),
    }
    return {flag: doubt for flag, doubt in found.items() if doubt}


def _doubt(suspected: bool, sure: bool) -> Doubt:
    return Doubt(suspected + (suspected and sure))


def _listed(key: Key, answer: Passage) -> Doubt:
    """Words without the grammar that would make them say something, where the question wants more than a list."""
    listed = _listed_share(answer, key.language)
    if listed < 0.45 or ASKS_FOR_A_LIST.search(key.question.text):
        return Doubt.NONE
    models = key.models[: len(key.prompt.model_answers)]
    return _doubt(all(_listed_share(model, key.language) < 0.3 for model in models), listed > 0.8)


def _listed_share(passage: Passage, language: str) -> float:
    """The share of the words that stand in a long run with no function word, or in Japanese with no predicate."""
    kinds = "".join(_kinds(passage, language))
    patterns = [r"[NV]{5,}", r"(?:N-*){8,}"] if language == "ja" else [r"N{7,}"]
    listed = max(sum(len(run.replace("-", "")) for run in re.findall(pattern, kinds)) for pattern in patterns)
    return listed / (kinds.count("N") + kinds.count("V") or 1)


def _kinds(passage: Passage, language: str) -> Iterator[str]:
    """N for a noun, or any English content word; V for a verb or adjective; A for an auxiliary; - for the rest."""
    compound_end = -1
    for token in (token for sentence in passage.sentences for token in sentence.tokens):
        if not token.surface[0].isalnum() or token.is_numeral:
            continue
        if language == "en":
            yield "N" if token.is_content and len(token.surface) > 1 else "-"
        elif token.pos in NOMINAL:
            if token.span[0] != compound_end:
                yield "N"
            compound_end = token.span[1]
        else:
            yield "A" if token.pos == "助動詞" else "V" if token.pos in PREDICATES else "-"


def _shuffled(key: Key, answer: Passage) -> Doubt:
    """A model answer's words and no others, but hardly two of them in their order."""
    if not key.models or len(answer.words) < 8:
        return Doubt.NONE
    model = nearest_model(key, answer)
    borrowed = share(list(answer.words), model.words)
    in_order = share(_pairs(answer), set(_pairs(model)))
    return _doubt(borrowed >= 0.9 and in_order < 0.3, len(answer.words) >= 12 and in_order < 0.2)


def _pairs(passage: Passage) -> list[str]:
    return [f"{first} {second}" for first, second, _ in passage.claims if first]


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
    return _doubt(len(added) <= 0.15 * len(answer.words) and (is_whole or not may_choose), not added & key.taught)


def _lifted(key: Key, answer: Passage) -> Doubt:
    """Almost all of it stands in the lecture. That is surely no answer if it misses the point, or takes everything."""
    if len(answer.shingles) < 12 or share(answer.shingles, key.lecture_shingles) < 0.8:
        return Doubt.NONE
    if not key.models:
        return _doubt(True, len(answer.words) > max(60, len(key.lecture.words) / 2))
    model = nearest_model(key, answer)
    is_expected = share(answer.shingles, set(model.shingles)) >= 0.6
    return _doubt(not is_expected, recall(key, model, answer) < 0.2 or len(answer.words) > 3 * len(model.words))


def _strayed(key: Key, answer: Passage, meaning: Meaning) -> Doubt:
    """It shares next to no words with the prompt. Only the encoder can be sure that it is no paraphrase."""
    if len(answer.words) < 4:
        return Doubt.NONE
    familiar = key.weight(answer.words & (key.taught | key.question.words), 1) / key.weight(answer.words, 1)
    if meaning.relevance is None:
        return _doubt(familiar < 0.1, False)
    return _doubt(familiar < 0.3 and meaning.relevance < 0.3, familiar < 0.1 and meaning.relevance < 0.2)


def _reversed(key: Key, answer: Passage, meaning: Meaning) -> Doubt:
    """The model answer's words, saying the opposite: by their negations and antonyms, or by the entailment model."""
    opposed = reversals(answer.claims, key.truths)
    by_words = opposed >= 2 and opposed >= 0.12 * len(answer.claims & key.truths)
    if "stance" not in meaning.signals:
        return _doubt(by_words, False)
    model = nearest_model(key, answer)
    alike = share(list(model.words), answer.words) >= (0.5 if opposed else 0.8)
    denied = meaning.signals["stance"] < -1 and meaning.signals["entailment"] < 0.3
    return _doubt(by_words or (alike and denied), by_words and denied)
