"""Comparing texts by their topics (Takeuchi et al. 2021, sections 3.3-3.4)."""

from functools import lru_cache

import numpy as np

from scoring.corpus.folder import TOPICS, Corpus, corpus_for
from scoring.method import gettext_noop
from scoring.models import topics
from scoring.published.cosine import CosineMethod, Embed
from scoring.text import analyser_for, idf_for, sentences
from scoring.types import Options, Progress, Prompt

Model = topics.Lsi | topics.Lda
MODELS: dict[str, type[Model]] = {"lsi": topics.Lsi, "lda": topics.Lda}

# A one-sentence model answer would give one topic, which every answer either has or lacks.
FEWEST_PASSAGES = 10


class Lsi(CosineMethod):
    """Equations 8-14."""

    title = gettext_noop("Latent semantics")
    description = gettext_noop("Compares the texts along directions of meaning found in a corpus (equations 8-14).")
    resources = ("dictionary", "corpus")
    kind = "lsi"

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return (str(options.corpus),) if options.corpus else ()

    def notes(self, prompt: Prompt, options: Options) -> list[str]:
        corpus = corpus_for(prompt, options)
        return [] if corpus and corpus.has(TOPICS) else ["no_corpus"]

    def embedding(self, prompt: Prompt, options: Options, progress: Progress) -> Embed:
        corpus, words = corpus_for(prompt, options), analyser_for(prompt, options).words
        if corpus and corpus.has(TOPICS):
            model: Model | None = _from_corpus(self.kind, corpus)
        else:
            model = _from_own_texts(self.kind, prompt, options)
        return lambda text: model.vector(words(text)) if model else np.zeros(1)


class Lda(Lsi):
    """Equations 15-17."""

    title = gettext_noop("Topic model")
    description = gettext_noop("Compares the mix of topics in the texts (equations 15-17).")
    kind = "lda"


@lru_cache(maxsize=2)
def _from_corpus(kind: str, corpus: Corpus) -> Model:
    return topics.load(corpus.folder / TOPICS, MODELS[kind])


@lru_cache(maxsize=16)
def _from_own_texts(kind: str, prompt: Prompt, options: Options) -> Model | None:
    """Fitted on what the teacher wrote, and never on answers, so that no answer changes another's measurement."""
    if not (passages := _passages(prompt, options)):
        return None
    words = sorted({word for passage in passages for word in passage})
    vocabulary = topics.Vocabulary(words, list(map(idf_for(prompt, options), words)))
    bags = topics.Bags(vocabulary, passages, len(passages))
    # So few texts have nothing to generalise from, and a topic left out would be a point of the answer left out.
    return MODELS[kind](vocabulary, MODELS[kind].fit(bags, bags.rank))


def _passages(prompt: Prompt, options: Options) -> list[list[str]]:
    """The words of each sentence. If the sentences are few, they are cut shorter."""
    texts = (*prompt.model_answers, *prompt.key_points, prompt.reference_text, prompt.question)
    split = [analyser_for(prompt, options).words(sentence) for text in texts for sentence in sentences(text)]
    length = max(1, sum(map(len, split)) // FEWEST_PASSAGES)
    return [words[start : start + length] for words in split for start in range(0, len(words), length)]
