"""Inverse document frequency: how rare a word is (Takeuchi et al. 2021, equation 5)."""

import gzip
import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import islice, repeat
from pathlib import Path

from scoring.corpus.folder import Corpus, corpus_for
from scoring.text.analyser import Analyser
from scoring.types import Options, Prompt, ResourceError

Idf = Callable[[str], float]

WORDS_PER_DOCUMENT = 300
RAREST = 1e-8  # The lowest frequency that wordfreq lists.
# wordfreq counts spellings, so this many of the commonest are added up by lemma: する and し count for 為る.
# A rarer Japanese word is its own lemma as a rule, but an English word is seldom its own stem.
SPELLINGS_ANALYSED = {"ja": 5_000, "en": 50_000}


def idf_for(prompt: Prompt, options: Options) -> Idf:
    """The idf of any of `Analyser.words`: counted in the options' corpus, else estimated from word frequencies."""
    corpus = corpus_for(prompt, options)
    return counted_idf(corpus) if corpus else estimated_idf(prompt.language, options.dictionary)


@lru_cache(maxsize=2)
def counted_idf(corpus: Corpus) -> Idf:
    """log(documents / documents with the word). A word that the corpus lacks counts as if one document had it."""
    containing = corpus.document_frequencies()
    return lambda word: math.log(corpus.documents / containing.get(word, 1))


@cache
def estimated_idf(language: str, dictionary: str) -> Idf:
    """-log of the chance that a document has the word, were words scattered at random."""
    analyser, by_spelling = Analyser(language, dictionary), word_frequencies(language)
    by_lemma: dict[str, float] = defaultdict(float)
    for spelling, frequency in islice(by_spelling.items(), SPELLINGS_ANALYSED[language]):
        if len(words := analyser.words(spelling)) == 1:
            by_lemma[words[0]] += frequency

    @lru_cache(maxsize=100_000)
    def idf(word: str) -> float:
        digits = word.replace(".", "")
        if len(digits) > 1 and digits.isdecimal():  # All numbers of one length share an entry, such as 000.
            frequency = by_spelling.get("0" * len(digits), 0) * 0.1 ** len(digits)
        else:
            frequency = max(by_lemma.get(word, 0), by_spelling.get(word, 0))
        return -math.log(-math.expm1(-WORDS_PER_DOCUMENT * max(frequency, RAREST)))

    return idf


@cache
def word_frequencies(language: str) -> dict[str, float]:
    """wordfreq's list, commonest first. Importing wordfreq itself would take longer than scoring a class."""
    import msgpack

    package = find_spec("wordfreq")
    if not (package and package.origin):
        raise ResourceError("Word frequencies are not installed: pip install wordfreq")
    data = Path(package.origin).with_name("data") / f"large_{language}.msgpack.gz"
    _, *by_centibel = msgpack.unpackb(gzip.decompress(data.read_bytes()))
    frequencies: dict[str, float] = {}
    for centibels, spellings in enumerate(by_centibel):
        frequencies.update(zip(spellings, repeat(10 ** (-centibels / 100))))
    return frequencies
