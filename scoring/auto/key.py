"""The answer key: a prompt's texts, analysed once for all of its answers."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from scoring.auto.passage import Passage, read_passage
from scoring.text import analyser_for, idf_for, key_points_of
from scoring.types import Options, Prompt

GIVEN_AWAY = 0.2
"""The weight of a word that the question already has."""


class Key:
    def __init__(self, prompt: Prompt, options: Options) -> None:
        self.prompt, self.language = prompt, prompt.language
        self.analyser, self._options = analyser_for(prompt, options), options
        self.question = self.read(prompt.question)
        self.lecture = self.read(prompt.reference_text)
        self.points = [self.read(point) for point in key_points_of(prompt)]
        together = ["\n".join(prompt.key_points)] if prompt.key_points else []
        self.models = [self.read(text) for text in (*prompt.model_answers, *together)]
        """Each model answer, and the teacher's key points as one more."""
        self.truths = frozenset(claim for model in self.models or [self.lecture] for claim in model.claims)
        self.taught = self.lecture.words.union(*(model.words for model in self.models))
        expected = {shingle for model in self.models for shingle in model.shingles}
        self.lecture_shingles = frozenset(self.lecture.shingles)
        self.lecture_wording = self.lecture_shingles - expected
        self.shared_wording = frozenset([*expected, *self.lecture.shingles, *self.question.shingles])
        """What two students may both write without having seen each other's answer."""

    def read(self, text: str) -> Passage:
        return read_passage(text, self.analyser, self.language)

    def weight(self, words: Iterable[str], given_away: float = GIVEN_AWAY) -> float:
        """How much the words show: rare ones more, and the question's own little."""
        idf, given = idf_for(self.prompt, self._options), self.question.words
        # fsum is exact, so the order in which a set gives its words cannot matter.
        return math.fsum(math.sqrt(idf(word) + 0.1) * (given_away if word in given else 1) for word in words)


def key_for(prompt: Prompt, options: Options) -> Key:
    return _remembered(
        replace(prompt, scale=Prompt.scale, other_prompts=()), Options(options.dictionary, options.corpus)
    )


_remembered = lru_cache(maxsize=16)(Key)
