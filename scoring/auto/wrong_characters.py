"""Wrongly written Japanese words (誤字), each with the word that was probably meant.

A stretch is suspected when a common word differs from it by one kanji or one kana. It is marked when the sentence
is much likelier with that word in its place. Likelihoods are in MeCab's costs, where about 800 is a factor of e.
"""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import accumulate
from typing import NamedTuple

from scoring.text.lexicon import COMMON, COMPOUND, HAS_KANJI, Lexicon, Word, lexicon
from scoring.types import Span

RUN = re.compile("[一-鿿々ぁ-んァ-ヶー、。「」（）・0-9０-９A-Za-zＡ-Ｚａ-ｚ]{2,300}")
LINE_BREAK = re.compile(r"\n\s*")
LONGEST_WORD = 5
CONTEXT = 2
"""How many words on each side are weighed with a suspect."""
RAREST = 2e-8
BY_FREQUENCY = 500
"""The gain when the meant word is e times as frequent as the written one."""
IF_TAUGHT = 2000
"""The gain when the teacher uses the meant word."""
IF_TAUGHT_HOMOPHONE = 5000
"""The same for a usual word, which the student may have heard in the lecture and never seen."""
IF_IRREGULAR = 2000
"""The gain when the dictionary itself calls the written word a spelling of the meant one."""
IF_STRANDED = 5000
"""The gain when the written word can only lean on another, and has none to lean on."""
IF_CUTTING = -5000
"""The gain when the stretch takes part of a usual word, as 去問 does in 過去問."""


class Mistake(Enum):
    """Each with the gain from which it is marked."""

    SOUND = 5000
    """A kanji of the same sound, which makes no word."""
    SHAPE = 10000
    """A kanji that only looks alike. Many a true compound is that near to another, so this needs more."""
    ENDING = 6500
    """One kana too many or too few after a kanji."""
    RARE_HOMOPHONE = 4000
    """A word of the same sound that the dictionary has, but hardly anyone uses."""
    HOMOPHONE = 5000
    """Another usual word of the same sound, which only its neighbours give away."""


class Suspect(NamedTuple):
    """A stretch of text in its surroundings."""

    span: Span
    written: str
    words: Sequence[Word]
    """Those that it touches."""
    before: str
    after: str
    previous: Word | None


class Correction(NamedTuple):
    span: Span
    meant: str
    margin: float
    """By how much the gain exceeds what is needed."""


def find_wrong_characters(text: str, taught: str = "") -> list[tuple[Span, str]]:
    """Where each wrong word is, and the likely word. Nothing that stands in the text `taught` is wrong."""
    found = []
    # A full stop opens every line, so that a word at the head of one is seen to follow a pause.
    for run in RUN.finditer(LINE_BREAK.sub(lambda gap: "。" * len(gap[0]), f"\n{text}")):
        for (start, end), meant, _ in _best_apart(_corrections(lexicon(), run[0], taught)):
            found.append(((run.start() - 1 + start, run.start() - 1 + end), meant))
    return found


def _corrections(known: Lexicon, run: str, taught: str) -> Iterator[Correction]:
    for suspect in _suspects(known, run):
        for meant, mistake in _candidates(known, suspect):
            margin = _gain(known, suspect, meant, mistake) - mistake.value
            if_taught = IF_TAUGHT_HOMOPHONE if mistake is Mistake.HOMOPHONE else IF_TAUGHT
            if margin + if_taught > 0 and suspect.written not in taught:
                yield Correction(suspect.span, meant, margin + if_taught * (meant in taught))


def _suspects(known: Lexicon, run: str) -> Iterator[Suspect]:
    """Every short stretch that begins with a kanji, unless it is only a part of one word."""
    words = known.words(run)
    starts = [0, *accumulate(len(word.written) for word in words)]
    word_at = [index for index, word in enumerate(words) for _ in word.written]
    for start in (kanji.start() for kanji in HAS_KANJI.finditer(run)):
        for end in range(start + 2, min(start + LONGEST_WORD, len(run)) + 1):
            first, last, written = word_at[start], word_at[end - 1] + 1, run[start:end]
            is_part = last == first + 1 and words[first].reading and words[first].written != written
            if not is_part and (COMPOUND.fullmatch(written) or known.with_usual_ending(written)):
                before = run[starts[max(0, first - CONTEXT)] : start]
                after = run[end : starts[min(len(words), last + CONTEXT)]]
                yield Suspect(
                    (start, end), written, words[first:last], before, after, words[first - 1] if first else None
                )


def _candidates(known: Lexicon, suspect: Suspect) -> Iterator[tuple[str, Mistake]]:
    written, words, frequency = suspect.written, suspect.words, known.frequency(suspect.written)
    if usual := known.with_usual_ending(written):
        is_noun_and_particle = words[-1].pos == "助詞" and words[0].pos == "名詞" and len(words) == 2
        if frequency < COMMON and not is_noun_and_particle:
            yield usual, Mistake.ENDING
    elif len(words) == 1 and words[0].reading:
        mistake = Mistake.HOMOPHONE if frequency >= COMMON / 2 else Mistake.RARE_HOMOPHONE
        yield from ((other, mistake) for other in known.homophones(words[0]) if set(other) & set(written))
    elif frequency < COMMON and words[0].kind != "数":
        for other, sounds_alike in known.one_kanji_from(written):
            yield other, Mistake.SOUND if sounds_alike else Mistake.SHAPE


def _gain(known: Lexicon, suspect: Suspect, meant: str, mistake: Mistake) -> float:
    """How much likelier the text is with the meant word."""
    as_written, as_meant = (known.costs(suspect.before + word + suspect.after) for word in (suspect.written, meant))
    by_ipadic, by_unidic = map(operator.sub, as_written, as_meant)
    if mistake is Mistake.HOMOPHONE:
        return (by_ipadic + by_unidic) / 2 + IF_STRANDED * _is_stranded(suspect)
    # UniDic lists every spelling that has been seen in print, and IPADIC mostly those that are allowed.
    if known.standard_form(suspect.written) == meant:
        by_dictionary = by_ipadic + IF_IRREGULAR
    else:
        by_dictionary = by_ipadic if mistake is Mistake.ENDING else min(by_ipadic, by_unidic)
    by_frequency = BY_FREQUENCY * math.log(known.frequency(meant) / max(known.frequency(suspect.written), RAREST))
    cuts = any(
        word.written not in suspect.written and known.frequency(word.written) >= COMMON for word in suspect.words
    )
    return by_dictionary + by_frequency + IF_CUTTING * cuts


def _is_stranded(suspect: Suspect) -> bool:
    if (previous := suspect.previous) is None or suspect.words[0].kind != "非自立":
        return False
    return previous.written in ("、", "。", "が") or previous.kind == "係助詞"


def _best_apart(corrections: Iterator[Correction]) -> list[Correction]:
    """Those with enough gain, in reading order. Of those that overlap, the likeliest."""
    kept: list[Correction] = []
    for each in sorted(corrections, key=lambda each: -each.margin):
        if each.margin > 0 and all(each.span[1] <= other.span[0] or other.span[1] <= each.span[0] for other in kept):
            kept.append(each)
    return sorted(kept)
