"""Which way a sentence points: 気温が上がる against 気温が下がる, or 気温が上がらない."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cache

from scoring.text import Analyser, Term, Token

Claim = tuple[str, str, bool]
"""A word, the word after it, and whether that one is affirmed. Of two opposites, one stands for both."""

OPPOSITES = {
    "ja": (
        "増える 増やす 増す 増加 増大 上がる 上げる 上昇 高い 高まる 高める 多い 大きい 拡大 強い 強まる 強める 向上"
        " / 減る 減らす 減少 削減 下がる 下げる 低下 下降 低い 少ない 小さい 縮小 弱い 弱まる 弱める",
        "易しい 簡単 容易 / 難しい 困難",
        "良い 改善 / 悪い 悪化",
        "広い 広がる / 狭い 狭まる",
        "暑い 熱い 暖かい 暖める / 寒い 冷たい 涼しい 冷やす 冷える",
        "同じ 等しい / 異なる 違う",
        "促進 促す / 抑制 抑える 妨げる",
        *("長い / 短い", "速い 早い / 遅い", "重い / 軽い", "深い / 浅い", "近い / 遠い", "得る / 失う"),
        *("必要 / 不要", "有利 / 不利", "成功 / 失敗", "賛成 / 反対", "肯定 / 否定", "安全 / 危険", "有効 / 無効"),
    ),
    "en": (
        "increase rise raise grow high higher more large larger big bigger greater strong stronger maximum"
        " / decrease fall reduce shrink low lower less fewer small smaller weak weaker minimum",
        "easy easier / hard harder difficult",
        "good better / bad worse",
        "hot warm warmer / cold cool cooler",
        "same equal / different",
        "connected / separated disconnected",
        *("long longer / short shorter", "fast faster / slow slower", "gain / lose", "open / closed"),
        *("positive / negative", "before / after", "true / false", "possible / impossible", "allow / prevent"),
    ),
}
NEGATIONS = {
    "ja": {"ない", "無い", "ず", "ぬ", "ん", "難い", "にくい"},
    "en": {"no", "not", "never", "cannot", "without", "neither", "nor", "none"},
}
DENIALS = {"誤り", "間違い", "嘘", "誤解"}
"""As in 増えるというのは誤りだ."""
# Words that only carry another's ending, in UniDic's spelling and in IPADIC's: 増加しない negates 増加.
CARRIERS = {
    *("為る", "居る", "有る", "成る", "事", "物", "出来る", "言う", "訳", "仕舞う"),
    *("する", "いる", "ある", "なる", "こと", "もの", "できる", "いう", "わけ", "しまう"),
}
# These affirm, although they hold a negation.
EMPHASIS = re.compile(
    "なければ[ない]|なくては[ない]|ざるを|かもしれ|に違いな|にほかな|にすぎ|ではないか|だけで|のみなら"
)


def claims_in(tokens: Sequence[Token], terms: Sequence[Term], language: str) -> Iterator[Claim]:
    """What one sentence says, word by word."""
    opposites, previous = _opposites(language), ""
    for word, negated in (_negated_after if language == "ja" else _negated_before)(tokens, terms):
        word, affirmed = opposites.get(word, (word, True))
        yield previous, word, affirmed != negated
        previous = word


def reversals(claims: Set[Claim], truths: Set[Claim]) -> int:
    """How many truths the claims turn round. Saying both is a contrast, and does not count."""
    missed = truths - claims
    return sum((first, second, not affirmed) in missed for first, second, affirmed in claims - truths)


@cache
def _opposites(language: str) -> dict[str, tuple[str, bool]]:
    analyser, table = Analyser(language), {}
    for pair in OPPOSITES[language]:
        sides = [side.split() for side in pair.split("/")]
        for side, affirmed in zip(sides, (True, False), strict=True):
            for word in side:
                table[word] = table[analyser.tokens(word)[0].lemma] = (sides[0][0], affirmed)
    return table


def _negated_after(tokens: Sequence[Token], terms: Sequence[Term]) -> list[tuple[str, bool]]:
    """Japanese: each content word, and whether the endings after it negate it."""
    starting = {term.span[0]: term.word for term in terms}
    words: list[tuple[str, bool]] = []
    for index, token in enumerate(tokens):
        is_denial = token.surface in DENIALS and index > 1 and tokens[index - 2].surface == "の"
        if is_denial or (token.lemma in NEGATIONS["ja"] and token.pos != "助詞"):
            if words and not _is_emphasis(tokens, index):
                words[-1] = (words[-1][0], not words[-1][1])
        elif (word := starting.get(token.span[0])) and word not in CARRIERS:
            words.append((word, False))
    return words


def _is_emphasis(tokens: Sequence[Token], index: int) -> bool:
    around = "".join(token.surface for token in tokens[max(0, index - 4) : index + 4])
    return bool(EMPHASIS.search(around))


def _negated_before(tokens: Sequence[Token], terms: Sequence[Term]) -> Iterator[tuple[str, bool]]:
    """English: each content word, and whether a negation comes just before it."""
    starting = {term.span[0]: term.word for term in terms}
    negated = False
    for token in tokens:
        if token.surface.casefold() in NEGATIONS["en"] or token.lemma.endswith("n't"):
            negated = True
        elif word := starting.get(token.span[0]):
            yield word, negated
            negated = False
