"""Counting the content words that an answer shares with its reference (Takeuchi et al. 2021, sections 3.1-3.2)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from scoring.method import gettext_noop
from scoring.published.base import SimilarityMethod, references_of, reporting
from scoring.text import analyser_for, idf_for
from scoring.types import Measurement, Options, Progress, Prompt


class Wd(SimilarityMethod):
    """Equation 1: every use of a word that the reference has."""

    title = gettext_noop("Shared words")
    description = gettext_noop("Counts every use of a word that the model answer has (equation 1).")
    clipped = False
    weighted = False

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return (str(options.corpus),) if self.weighted and options.corpus else ()

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        words = analyser_for(prompt, options).words
        references = [Counter(words(text)) for text in references_of(prompt)]
        weight = idf_for(prompt, options) if self.weighted else lambda word: 1.0
        weights = {word: weight(word) for reference in references for word in reference}
        bags = (Counter(words(answer)) for answer in reporting(answers, progress))
        return [{"similarity": max(self.overlap(reference, bag, weights) for reference in references)} for bag in bags]

    def overlap(self, reference: Counter[str], answer: Counter[str], weights: Mapping[str, float]) -> float:
        return math.fsum(
            (min(answer[word], reference[word]) if self.clipped else answer[word]) * weights[word]
            for word in reference.keys() & answer.keys()
        )

    def shares(self, similarities: Sequence[float]) -> list[float]:
        """Equations 3-4: as a share of the class's highest."""
        highest = max(similarities) or 1
        return [similarity / highest for similarity in similarities]


class Wdm(Wd):
    """Equation 2: a word counts at most as often as the reference has it."""

    title = gettext_noop("Shared words, capped")
    description = gettext_noop("Counts shared words, each at most as often as the model answer has it (equation 2).")
    clipped = True


class WdIdf(Wd):
    """Equation 6: `wd`, with each word weighted by its idf."""

    title = gettext_noop("Shared words by rarity")
    description = gettext_noop("Counts shared words, giving rare ones more weight (equation 6).")
    resources = ("dictionary", "corpus")
    weighted = True


class WdmIdf(Wd):
    """Equation 7: `wdm`, with each word weighted by its idf. It did best in the paper."""

    title = gettext_noop("Shared words by rarity, capped")
    description = gettext_noop(
        "Counts shared words by rarity, with repeats capped; the best in the paper (equation 7)."
    )
    resources = ("dictionary", "corpus")
    clipped = weighted = True
