"""The answer key: a prompt's texts, analysed once for all of its answers."""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from scoring.auto.passage import Passage, read_passage
from scoring.text import Analyser, analyser_for, idf_for, is_blank, key_points_of, normalise
from scoring.text.idf import Idf
from scoring.text.splitting import clauses, sentences, statements
from scoring.types import InputError, Options, Prompt

GIVEN_AWAY = 0.2
"""The weight of a word that the question already has."""
MOST_POINTS = 100
LONGEST_POINT = 200
"""In characters. A teacher means a key point as one statement, but the judge takes no longer one whole."""
LECTURE_WORDS = 80
"""A reference text with fewer different words says little about what is on topic."""
ASKS_FOR_OWN = re.compile(
    "あなた(?!の言葉)|身近|身の(?:回|まわ)り|(?:自分|自身|自ら)(?:の|なり)(?!言葉)|(?:経験|体験)[をに]"
    "|(?:考え|意見|見解)を[^。]{0,20}(?:述べ|書|論|まとめ)|どう(?:思|考え)|提案(?:しな|せよ|して)|自由に(?:述べ|書|論)"
    r"|(?i:\byour (?:own (?!words)|opinion|view|experience|life|choice))"
)
MAY_ASK_FOR_OWN = re.compile(
    r"[挙上あ]げ|選[びん]|例|論[じぜ]|考[え察]|提案|(?i:\b(?:example|propose|suggest|discuss))"
)
STATED_LIMIT = re.compile(r"(\d{1,3}(?:,?\d{3})?)\s*文?字\s*(?:以内|以下|まで)")
_ids = itertools.count()


class Key:
    def __init__(self, prompt: Prompt, analyser: Analyser, idf: Idf) -> None:
        if any(map(is_blank, (*prompt.model_answers, *prompt.key_points, *itertools.chain(*prompt.wordings)))):
            raise InputError("A model answer or key point has only invisible characters in it.")
        self.teachers_text = normalise("\n".join(_texts_of(prompt)))
        """No word that stands in it is wrongly written."""
        if prompt.opinion:
            prompt = replace(prompt, model_answers=())  # Each takes a side, which no essay need share.
        self.id = next(_ids)
        """Unlike `id(self)`, it is never used again."""
        self.prompt, self.language = prompt, prompt.language
        self.analyser = analyser
        self._rarity = lru_cache(maxsize=10_000)(lambda word: math.sqrt(idf(word) + 0.1))
        self.question = self.read(prompt.question)
        limit = STATED_LIMIT.search(normalise(prompt.question))
        self.limit = int(limit[1].replace(",", "")) if limit else None
        """The most characters that the question allows."""
        self.lecture = self.read(prompt.reference_text)
        self.points = [self.read(point) for point in key_points_of(prompt)]
        self.wordings = [list(map(self.read, each)) for each in prompt.wordings] or [[] for _ in self.points]
        """For each key point, the other statements that earn it."""
        self.schemes = _schemes(prompt)
        """The key points, or else each model answer's sentences, with each point cut into what the judge looks for."""
        self.model_answers = [self.read(text) for text in prompt.model_answers]
        self.models = self.model_answers + ([self.read("\n".join(prompt.key_points))] if prompt.key_points else [])
        """Each model answer, and the teacher's key points as one more."""
        self.truths = frozenset(claim for model in self.models or [self.lecture] for claim in model.claims)
        self.taught = self.lecture.words.union(*(model.words for model in self.models))
        expected = {shingle for model in self.models for shingle in model.shingles}
        self.lecture_shingles = frozenset(self.lecture.shingles)
        self.lecture_wording = self.lecture_shingles - expected
        self.shared_wording = frozenset([*expected, *self.lecture.shingles, *self.question.shingles])
        """What two students may both write without having seen each other's answer."""
        self.is_open = bool(self.models) and self._is_open()

    def _is_open(self) -> bool:
        """Whether it asks for the student's own example or view, so that a good answer may be unlike the model.

        A lecture settles what the question's wording only hints at: an open question's model answer goes beyond it.
        """
        asks = bool(ASKS_FOR_OWN.search(self.question.text))
        if not (self.prompt.model_answers and len(self.lecture.words) > LECTURE_WORDS):
            return asks
        words = self.models[0].words
        beyond = self.weight(words - self.lecture.words - self.question.words) / (self.weight(words) or 1)
        return beyond > 0.2 if asks else beyond > 0.3 and bool(MAY_ASK_FOR_OWN.search(self.question.text))

    def read(self, text: str) -> Passage:
        return read_passage(text, self.analyser, self.language)

    def weight(self, words: Iterable[str], given_away: float = GIVEN_AWAY) -> float:
        """How much the words show: rare ones more, and the question's own little."""
        given = self.question.words
        # fsum is exact, so the order in which a set gives its words cannot matter.
        return math.fsum([self._rarity(word) * (given_away if word in given else 1) for word in words])

    def familiar(self, answer: Passage) -> float:
        """The share of the answer's words, by rarity, that the teacher's texts have too."""
        return self.weight(answer.words & (self.taught | self.question.words), 1) / (self.weight(answer.words, 1) or 1)


def _texts_of(prompt: Prompt) -> Iterable[str]:
    yield from (prompt.question, prompt.reference_text, *prompt.model_answers, *prompt.key_points)
    yield from itertools.chain(*prompt.wordings, *prompt.synonyms)


def _schemes(prompt: Prompt) -> list[list[list[str]]]:
    if prompt.key_points:
        schemes = [[statements(point) if len(point) > LONGEST_POINT else [point] for point in prompt.key_points]]
    else:
        schemes = [list(map(clauses, sentences(text))) for text in prompt.model_answers]
    if any(len(scheme) > MOST_POINTS for scheme in schemes):
        raise InputError(
            f"There can be {MOST_POINTS} key points at most, and as many sentences in a model answer that stands for "
            "them. Give a longer text as the reference text, or write key points."
        )
    return schemes


def key_for(prompt: Prompt, options: Options) -> Key:
    bare = replace(prompt, scale=Prompt.scale, other_prompts=())
    return _remembered(bare, analyser_for(prompt, options), idf_for(prompt, options))


_remembered = lru_cache(maxsize=16)(Key)
