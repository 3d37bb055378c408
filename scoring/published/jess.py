"""A small approximation of Jess, from its description in Takeuchi et al. 2021, section 3 and appendix A.3.

Jess holds an essay against newspaper prose. Here the teacher's own texts are that standard.
"""

import re
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from scoring.method import gettext_noop
from scoring.published.base import references_of
from scoring.published.topics import Lsi
from scoring.text import Analyser, analyser_for, count_characters, normalise, sentences
from scoring.types import Measurement, Options, Progress, Prompt, Result, Target

MEASURES = {"logic": "connectives", "writing": "rhetoric"}
RELATIONS = {
    "consequence": r"したがって|従って|ゆえに|[こそ]のため|その結果|だから|そこで|\b(therefore|thus|hence|so)\b",
    "reason": r"なぜなら|というのも|(から|ため)(だ|で[あす])|ので(?![あはす])|\b(because|since)\b",
    "contrast": r"しかし|だが|ところが|けれど|一方|に対して?、|ただし|\b(but|however|although|whereas)\b",
    "addition": r"また(?!は)|さらに|そして|しかも|加えて|次に|\b(also|moreover|furthermore|in addition)\b",
    "example": r"たとえば|例えば|具体的に|\b(for example|for instance|such as)\b",
    "restatement": r"すなわち|つまり|要するに|言い換え|このように|\b(that is|in other words|in short)\b",
}
KANJI = re.compile(r"[々㐀-鿿\U00020000-\U0003ffff]")
KANA = re.compile(r"[ぁ-ヺー]")
# Variety is counted in runs of this many words, because it falls with the length of a text.
WINDOW = 20


class Rhetoric(NamedTuple):
    sentence_length: float
    kanji_share: float
    variety: float

    @classmethod
    def of(cls, text: str, analyser: Analyser) -> "Rhetoric":
        kanji, kana = len(KANJI.findall(text)), len(KANA.findall(normalise(text)))
        words = analyser.words(text) or [""]
        windows = [words[start : start + WINDOW] for start in range(max(1, len(words) - WINDOW + 1))]
        return cls(
            median([count_characters(sentence) for sentence in sentences(text)] or [0]),
            kanji / (kanji + kana or 1),
            fmean(len(set(window)) / len(window) for window in windows),
        )

    def closeness(self, standard: "Rhetoric") -> float:
        """From 0 to 1. Length and kanji may be too much or too little, but variety only too little."""
        pairs = zip(self._replace(variety=min(self.variety, standard.variety)), standard, strict=True)
        return fmean(min(pair) / max(pair) if max(pair) else 1 for pair in pairs)


def connectives(text: str) -> float:
    """The share of the kinds of connective that a text uses."""
    plain = normalise(text).lower()
    return fmean(bool(re.search(pattern, plain)) for pattern in RELATIONS.values())


class Jess(Lsi):
    """Content, by LSI, gives comprehension; connectives give logic; and rhetoric gives writing."""

    title = gettext_noop("Approximation of Jess")
    description = gettext_noop(
        "Scores content by latent semantics, and logic and writing by features of style (appendix A.3)."
    )
    axes = ("comprehension", "logic", "writing")

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        analyser = analyser_for(prompt, options)
        prose = "\n".join([*prompt.model_answers, prompt.reference_text]).strip() or references_of(prompt)[0]
        standard = Rhetoric.of(prose, analyser)
        return [
            content | {"connectives": connectives(text), "rhetoric": Rhetoric.of(text, analyser).closeness(standard)}
            for text, content in zip(answers, super().measure(prompt, answers, options, progress), strict=True)
        ]

    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        tables = []
        for target in targets:
            name = MEASURES.get(target.axis)
            chosen = [{"similarity": measurement[name]} for measurement in measurements] if name else measurements
            tables += super().combine(prompt, answers, chosen, [target])
        return tables
