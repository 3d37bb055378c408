"""Faults of writing: those that can be pointed at, and the signals behind the `writing` axis."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from scoring.auto.key import Key
from scoring.auto.passage import Passage
from scoring.auto.wrong_characters import find_wrong_characters
from scoring.text import Token, count_characters
from scoring.types import Habit, Slip, Span

Tokens = Sequence[Token]

LONG_SENTENCE = {"ja": 100, "en": 280}
"""In characters."""
ILLEGIBLE = re.compile(r"(?P<bullet>^●[ \t　])|[●〓�]+", re.MULTILINE)
KANJI, HIRAGANA = re.compile("[一-鿿]"), re.compile("[ぁ-ん]")
USUAL_KANJI = 0.4
NOTICEABLE = {Habit.LONG_SENTENCES: 0.1, Habit.FRAGMENTS: 0.2, Habit.FEW_KANJI: 0.07}
"""Below these, a habit costs too little to speak of."""
SHOWN_BY = {Slip.LONG_SENTENCE: Habit.LONG_SENTENCES, Slip.MIXED_STYLE: Habit.POLITE}
CLOSED = re.compile(r"[。｡．.！？!?][」』）)\"'”’]*\s*$")
POLITE = {"です", "ます"}
PREDICATES = {"動詞", "形容詞", "助動詞"}
# Matched against a sentence's tokens with a space around each, so that only whole words match.
SPOKEN = {
    "ja": re.compile(
        r"""(?<=\ )(?:
            けど | けども | じゃ | じゃん | ちゃ[うっいえわ] | ちゃ | じゃ[うっ] | って | っていう | なんて | なんか
          | と\ か(?!\ ら) | とか | みたい | っぽ[いく] | やつ | てる | てれ | でる | とく | なきゃ | なくちゃ
          | [てで]\ (?:た|ない|ます|まし)(?=\ ) | ん\ (?:だ|です|でしょう) | やっぱ | やっぱり | あんまり | ちょっと
          | すご[いくかっ]+ | 凄[いく] | すっごく | めっちゃ | めちゃ | めちゃくちゃ | やば[いくかっ]* | ヤバ[いイく]?
          | マジ | まじ | ガチ | ぶっちゃけ | ちゃんと | いっぱい | いろんな | 色んな | こんな | そんな | あんな
          | どっち | こっち | そっち | あっち | だめ | ダメ | バイト | なんで | 見れる | 来れる | 食べれる | 出れる
          | (?<=^\ )(?:な\ の\ で|で\ も|でも|だ\ から|あと(?=\ [、,])|だっ\ て)
          | (?:[よね]|か\ な|な[あぁ])(?=\ [。!]) | [!]+
        )(?=\ )""",
        re.VERBOSE,
    ),
    "en": re.compile(
        r"""(?<=\ )(?:
            gonna | wanna | gotta | kinda | sorta | dunno | ain['’]t | yeah | yep | nope | cuz | coz | lol | idk | btw
          | ok | okay | stuff | u | ur | you\ know | i\ guess | pretty\ much | !
        )(?=\ )""",
        re.VERBOSE | re.IGNORECASE,
    ),
}


def wrong_words(key: Key, answer: Passage) -> list[tuple[Span, str]]:
    return find_wrong_characters(answer.text, key.teachers_text) if key.language == "ja" else []


def find_slips(answer: Passage, language: str, wrong: Iterable[tuple[Span, str]]) -> list[tuple[Slip, Span]]:
    """Every fault that can be marked in the text, in reading order."""
    slips = [(Slip.ILLEGIBLE, match.span()) for match in ILLEGIBLE.finditer(answer.text) if not match["bullet"]]
    slips += [(Slip.WRONG_CHARACTER, span) for span, _ in wrong]
    unquoted = [_unquoted(sentence.tokens) for sentence in answer.sentences]
    slips += [(Slip.MIXED_STYLE, span) for span in _minority_endings(unquoted)]
    slips += [(Slip.SPOKEN_FORM, span) for tokens in unquoted for span in _spoken_forms(tokens, language)]
    slips += [
        (Slip.LONG_SENTENCE, sentence.span)
        for sentence in answer.sentences
        if count_characters(sentence.text) > LONG_SENTENCE[language]
    ]
    return sorted(slips, key=lambda slip: slip[1])


def writing_signals(key: Key, answer: Passage, slips: Sequence[tuple[Slip, Span]]) -> dict[str, float]:
    """Each is 0 for faultless writing, and grows with the fault."""
    found, length = Counter(slip for slip, _ in slips), count_characters(answer.text)
    longest = max(len(sentence.text) for sentence in answer.sentences)
    expected = min((len(model.text) for model in key.models), default=0.8 * (key.limit or 0))
    endings = [_ending(sentence.tokens) for sentence in answer.sentences]
    kanji, kana = len(KANJI.findall(answer.text)), len(HIRAGANA.findall(answer.text))
    is_japanese = key.language == "ja"
    return {
        "mixed_style": float(Slip.MIXED_STYLE in found),
        "spoken_forms": math.log1p(found[Slip.SPOKEN_FORM]),
        "wrong_characters": math.log1p(found[Slip.WRONG_CHARACTER]),
        "illegible": float(Slip.ILLEGIBLE in found),
        "long_sentence": min(1.5, math.log(max(1, longest / (0.7 * LONG_SENTENCE[key.language])))),
        "unfinished": float(not CLOSED.search(answer.text)),
        "too_short": math.log(max(1, expected / 2 / length)),
        "too_long": float(length > (key.limit or math.inf)),
        "few_kanji": max(0, USUAL_KANJI - kanji / (kanji + kana or 1)) if is_japanese else 0.0,
        "fragments": fmean(not ending for ending in endings) if is_japanese else 0.0,
        "polite": float(any(map(_is_polite, endings))),
    }


def habits_in(signals: Mapping[str, float], slips: Iterable[Slip]) -> tuple[Habit, ...]:
    """The signals that lower the score and that no slip shows already."""
    shown = {SHOWN_BY.get(slip) for slip in slips}
    return tuple(habit for habit in Habit if signals[habit] > NOTICEABLE.get(habit, 0) and habit not in shown)


def _unquoted(sentence: Tokens) -> list[Token]:
    """A writer is not answerable for the style of what they quote."""
    depth, kept = 0, []
    for token in sentence:
        depth += token.surface in ("「", "『", "“")
        if not depth:
            kept.append(token)
        depth = max(0, depth - (token.surface in ("」", "』", "”")))
    return kept


def _ending(sentence: Tokens) -> list[Token]:
    """The sentence's last predicate with its auxiliaries. Empty if it ends in a noun."""
    words = [token for token in sentence if token.surface.isalnum()]
    while words and words[-1].pos == "助詞":
        words.pop()
    start = len(words)
    while start and words[start - 1].pos in PREDICATES:
        start -= 1
        if words[start].pos != "助動詞":
            break
    return words[start:]


def _is_polite(ending: Sequence[Token]) -> bool:
    return any(token.lemma in POLITE or token.surface in ("ください", "下さい") for token in ending)


def _minority_endings(sentences: Sequence[Tokens]) -> list[Span]:
    """The endings in the rarer of です・ます and だ・である. In a tie, the style that came second."""
    endings = [ending for sentence in sentences if (ending := _ending(sentence))]
    styles = Counter(map(_is_polite, endings))
    usual = max(styles, key=styles.__getitem__, default=None)
    return [(ending[0].span[0], ending[-1].span[1]) for ending in endings if _is_polite(ending) != usual]


def _spoken_forms(sentence: Tokens, language: str) -> Iterator[Span]:
    spaced = f" {' '.join(token.surface for token in sentence)} "
    first = position = 0
    for match in SPOKEN[language].finditer(spaced):
        first += spaced.count(" ", position, match.start() - 1)
        position = match.start() - 1
        yield sentence[first].span[0], sentence[first + match[0].count(" ")].span[1]
