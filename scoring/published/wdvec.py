"""Comparing the means of word vectors (Takeuchi et al. 2021, section 3.5)."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from scoring.corpus.folder import VECTORS, Corpus, corpus_for
from scoring.method import gettext_noop
from scoring.models.encoder import DEFAULTS
from scoring.models.loading import load
from scoring.models.vectors import mean_token_embedding, read_vectors
from scoring.published.cosine import CosineMethod, Embed
from scoring.text import Token, analyser_for, normalise
from scoring.types import Options, Progress, Prompt, ResourceError


class WdVec(CosineMethod):
    """Equations 18-19, with the options' vectors, else the corpus's, else the encoder's token embeddings."""

    title = gettext_noop("Word vectors")
    description = gettext_noop("Compares the averages of the texts' word vectors (equations 18-19).")
    resources = ("dictionary", "vectors", "corpus", "encoder")
    is_slow = True

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        sources = [options.vectors] if options.vectors else [options.corpus, _encoder(prompt, options)]
        return tuple(str(source) for source in sources if source)

    def notes(self, prompt: Prompt, options: Options) -> list[str]:
        return [] if options.vectors or _corpus_with_vectors(prompt, options) else ["no_vectors"]

    def embedding(self, prompt: Prompt, options: Options, progress: Progress) -> Embed:
        analyser = analyser_for(prompt, options)
        if options.vectors:
            vectors = read_vectors(options.vectors)
            return lambda text: _mean(vectors, _entries(vectors, analyser.tokens(text), prompt.language))
        if corpus := _corpus_with_vectors(prompt, options):
            vectors = read_vectors(corpus.folder / VECTORS)
            return lambda text: _mean(vectors, analyser.words(text))
        if name := _encoder(prompt, options):
            encoder = load(name, progress)
            return lambda text: mean_token_embedding(encoder, normalise(text))
        raise ResourceError("wdvec needs word vectors, a corpus or the encoder, and none of them is set.")


def _encoder(prompt: Prompt, options: Options) -> Path | str | None:
    return DEFAULTS[prompt.language] if options.encoder == "default" else options.encoder


def _corpus_with_vectors(prompt: Prompt, options: Options) -> Corpus | None:
    corpus = corpus_for(prompt, options)
    return corpus if corpus and corpus.has(VECTORS) else None


def _entries(vectors: Any, tokens: Iterable[Token], language: str) -> Iterator[str]:
    """Each token as the vectors spell it. Japanese ones list lemmas or spellings, but English ones never stems."""
    for token in tokens:
        spellings = (token.lemma if language == "ja" else token.surface, token.surface, token.surface.lower())
        yield next((spelling for spelling in spellings if spelling in vectors), token.surface)


def _mean(vectors: Any, words: Iterable[str]) -> np.ndarray:
    known = [word for word in words if word in vectors]
    return vectors.get_mean_vector(known, pre_normalize=False) if known else np.zeros(vectors.vector_size)
