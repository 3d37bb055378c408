"""A text, analysed once into everything that the signals compare."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from scoring.auto.polarity import Claim, claims_in
from scoring.text import Analyser, Term, Token, normalise, sentence_spans
from scoring.types import Span

Located = TypeVar("Located", Token, Term)
Run = TypeVar("Run", str, Sequence[str])

GRAM = {"ja": 2, "en": 4}
SHINGLE = {"ja": 4, "en": 3}
NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Sentence:
    text: str
    span: Span
    tokens: Sequence[Token]
    words: frozenset[str]
    grams: frozenset[str]
    claims: frozenset[Claim]


@dataclass(frozen=True)
class Passage:
    text: str
    sentences: Sequence[Sentence]
    terms: Sequence[Term]
    words: frozenset[str]
    """The content words."""
    grams: frozenset[str]
    """Short runs of letters, which match where a word is misspelt or part of a compound."""
    claims: frozenset[Claim]
    stated: frozenset[tuple[str, bool]]
    """Each word of the claims, with whether it is affirmed."""
    surfaces: Sequence[str]
    """Every word as it was spelt, in order."""
    shingles: Sequence[str]
    """Every run of a few words, in order. Texts share many only by copying."""


def read_passage(text: str, analyser: Analyser, language: str) -> Passage:
    (tokens, terms), spans = analyser.tokens_and_terms(text), sentence_spans(text)
    sentences = [
        Sentence(
            text[start:end],
            (start, end),
            own_tokens,
            frozenset(term.word for term in own_terms),
            grams_of(text[start:end], language),
            frozenset(claims_in(own_tokens, own_terms, language)),
        )
        for (start, end), own_tokens, own_terms in zip(spans, _split(tokens, spans), _split(terms, spans), strict=True)
    ]
    claims = frozenset(claim for sentence in sentences for claim in sentence.claims)
    surfaces = [token.surface.casefold() for token in tokens if token.surface[0].isalnum()]
    return Passage(
        text,
        sentences,
        terms,
        frozenset(term.word for term in terms),
        frozenset().union(*(sentence.grams for sentence in sentences)),
        claims,
        frozenset((word, affirmed) for _, word, affirmed in claims),
        surfaces,
        list(map(" ".join, runs(surfaces, SHINGLE[language]))),
    )


def grams_of(text: str, language: str) -> frozenset[str]:
    return frozenset(runs(NOT_A_LETTER.sub("", normalise(text).casefold()), GRAM[language]))


def runs(items: Run, length: int) -> list[Run]:
    """Every run of this length, or the whole if it is shorter."""
    return [items[start : start + length] for start in range(max(len(items) - length + 1, min(len(items), 1)))]


def _split(items: Sequence[Located], spans: Sequence[Span]) -> list[Sequence[Located]]:
    starts = [item.span[0] for item in items]
    return [items[bisect_left(starts, start) : bisect_left(starts, end)] for start, end in spans]
