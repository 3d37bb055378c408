"""One spelling for each number, so that 三, ３, 3 and "three" match."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from scoring.text.morpheme import Morpheme

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
# English is respelled as Japanese, whose numbers are built in the same way.
ENGLISH_NUMBERS = {
    **{word: str(value) for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())},
    **{word: f"{value}十" for value, word in enumerate(_TENS.split(), start=2)},
    **{"hundred": "百", "thousand": "K", "million": "M", "billion": "G"},
}
DIGITS = str.maketrans("〇零一二三四五六七八九・", "00123456789.", ",")
SMALL = {"十": 10, "百": 100, "千": 1000}
LARGE = {"万": 10**4, "億": 10**8, "兆": 10**12, "K": 10**3, "M": 10**6, "G": 10**9}
PART = re.compile(r"\d+(?:\.\d+)?|.")
LONGEST = 24


def read_number(morphemes: Sequence[Morpheme], start: int) -> tuple[str, int]:
    """The number whose first morpheme is at `start`, in digits, and the index after its last one."""
    end = start + 1
    while end - start < LONGEST and (step := _continuation(morphemes[end - 1 : end + 2])):
        end += step
    return _in_digits("".join(map(_spelling, morphemes[start:end]))), end


def _spelling(morpheme: Morpheme) -> str:
    # The lemma turns ひと(つ) into 一, but also drops the comma from 一、二.
    if morpheme.surface.isalpha():
        return ENGLISH_NUMBERS.get(morpheme.lemma, morpheme.lemma)
    return morpheme.surface


def _continuation(window: Sequence[Morpheme]) -> int:
    """How many of the morphemes after the first belong to its number: 二十|五, 2|,|000, 1|.|5 or 一|・|五."""
    last, *rest = window
    if rest and rest[0].is_numeral:
        return 0 if _are_two_numbers(last, rest[0]) else 1
    if len(rest) < 2 or not rest[1].is_numeral:
        return 0
    mark, after = rest[0].surface, rest[1].surface
    if last.surface.isdecimal() and after.isdecimal():
        return 2 if mark == "." or (mark == "," and len(after) == 3) else 0
    return 2 if mark == "・" or (mark == "-" and last.lemma.endswith("ty")) else 0


def _are_two_numbers(left: Morpheme, right: Morpheme) -> bool:
    """Digits join only a unit (3万5000). Beside other digits they had a space or a line break between them."""
    before, after = _spelling(left)[-1], _spelling(right)[0]
    return (before.isdecimal() or after.isdecimal()) and not {before, after} & (SMALL.keys() | LARGE.keys())


@lru_cache(maxsize=10_000)
def _in_digits(spelling: str) -> str:
    """二千五百, 2,500 and 2.5千 all give 2500. What is no exact number (数十) stays as it is."""
    if spelling.isdecimal() or len(spelling) > LONGEST:
        return spelling
    total = group = digits = Decimal(0)
    for part in PART.findall(spelling.translate(DIGITS).replace("-", "")):
        if part in SMALL:
            group, digits = group + (digits or 1) * SMALL[part], Decimal(0)
        elif part in LARGE:
            total, group, digits = total + (group + digits or 1) * LARGE[part], Decimal(0), Decimal(0)
        elif part[0].isdecimal():
            digits += Decimal(part)
        else:
            return spelling
    return f"{(total + group + digits).normalize():f}"
