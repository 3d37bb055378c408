"""Telling sentences from words that are only strung together."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from scoring.auto.passage import Passage
from scoring.text import Token

NOMINAL = {"名詞", "代名詞", "接頭辞", "接頭詞", "接尾辞", "形状詞"}
PREDICATES = {"動詞", "形容詞", "助動詞"}
LONGEST_COMPOUND = 4
# Over the letters of `_kinds`: content words with no function word between, and nouns with no predicate between.
LISTS = {"ja": (re.compile("[NV]{5,}"), re.compile("(?:N-*){8,}")), "en": (re.compile("N{7,}"),)}
# No Japanese sentence has one of the second set straight after one of the first.
CLOSERS, PARTICLES = {"、", "。", "を", "は"}, {"を", "が", "に", "の", "は", "た", "て", "ある", "れる"}


def listed_share(passage: Passage, language: str) -> float:
    """The share of the words that stand outside any grammar, from 0 to 1."""
    distinct = {sentence.text: sentence.tokens for sentence in passage.sentences}
    tokens = [token for sentence in distinct.values() for token in sentence]
    kinds = "".join(_kinds(tokens, language))
    listed = max(sum(len(run) - run.count("-") for run in pattern.findall(kinds)) for pattern in LISTS[language])
    stranded = sum(a.surface in CLOSERS and b.surface in PARTICLES and b.pos != "連体詞" for a, b in pairwise(tokens))
    # Shuffling a text strands a particle about once in six words. One or two are slips of the pen.
    return min(1, max(listed, 6 * stranded * (stranded > 2)) / (kinds.count("N") + kinds.count("V") or 1))


def _kinds(tokens: Sequence[Token], language: str) -> Iterator[str]:
    """N for a noun, or any English content word; V for a verb or adjective; A for an auxiliary; - for the rest."""
    compound_end, compound_length = -1, 0
    recent: deque[str] = deque(maxlen=6)
    for token in tokens:
        if not token.surface[0].isalnum() or token.is_numeral:
            continue
        if language == "en":
            yield "N" if token.is_content and len(token.surface) > 1 else "-"
        elif token.pos in NOMINAL:
            compound_length = compound_length + 1 if token.span[0] == compound_end else 1
            compound_end = token.span[1]
            if compound_length == 1 or compound_length > LONGEST_COMPOUND:
                yield "N"
        elif token.pos in PREDICATES:
            # A predicate that keeps coming back is only a frame for the nouns: Xが重要である。Yが重要である。
            yield "-" if recent.count(token.lemma) >= 2 else "A" if token.pos == "助動詞" else "V"
            recent.append(token.lemma)
        else:
            yield "-"
