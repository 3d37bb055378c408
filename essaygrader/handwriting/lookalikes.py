"""Characters that a hand writes alike, so that only their neighbours tell them apart."""

import regex

KATAKANA = "ーリヘベペニカロエタトハ"
OTHERS = "一りへべぺ二力口工夕卜八"
_OTHER = dict(zip(KATAKANA, OTHERS, strict=True))
_KATAKANA = dict(zip(OTHERS, KATAKANA, strict=True))

# カ stands alone in 三カ月, and ー after a kana in a drawn-out word.
_ALONE = regex.compile(
    r"(?<![ァ-ー])(?:[リヘベペニロエタハ]|カ(?![月所国年条])|(?<![ぁ-んA-Za-z0-9])ー|ー(?=\p{Han}|つ))(?![ァ-ー])"
)
_WITHIN_KATAKANA = regex.compile(r"(?<=[ァ-ー])[一りべぺ二卜](?=[ァ-ー])|(?<=[ァ-ヶ])一(?![\p{Han}つ])")


def told_apart(text: str) -> str:
    """The same number of characters. No kanji becomes another kanji."""
    text = _WITHIN_KATAKANA.sub(lambda found: _KATAKANA[found[0]], text)
    return _ALONE.sub(lambda found: _OTHER[found[0]], text)
