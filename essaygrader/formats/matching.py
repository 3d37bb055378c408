"""Which student on the roster an unknown id probably means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping

from essaygrader.formats.headers import fold, simplify

# Forms that one person's name takes on a roster and on a keyboard.
SPELLINGS = str.maketrans(
    "髙﨑嵜𠮷邊邉齋齊斉澤濱濵廣國櫻眞惠德瀨龍嶋嶌冨栁條藏壽榮實與彌禮淺關黑萬學ヶ",
    "高崎崎吉辺辺斎斎斎沢浜浜広国桜真恵徳瀬竜島島富柳条蔵寿栄実与弥礼浅関黒万学け",
) | {code: code - 0x60 for code in range(ord("ァ"), ord("ヴ") + 1)}


def likely_matches(unknown: Mapping[str, str], roster: Mapping[str, str]) -> dict[str, str]:
    """From unknown id to roster id, where the clues point to just one. Both mappings give names by id.

    The surest clue is the same id spelled another way, then the same name, then an id that is one slip away.
    """
    owners = defaultdict(set)
    for code, name in roster.items():
        for clues in _clues(code, name):
            for clue in clues:
                owners[clue].add(code)

    matches = {}
    for code, name in unknown.items():
        candidates: set[str] = set()
        for clues in _clues(code, name):
            found = set().union(*(owners.get(clue, ()) for clue in clues))
            candidates = (candidates & found if candidates else found) or candidates
        if len(candidates) == 1:
            [match] = candidates
            # Ids in a class are all one slip apart, so that clue alone does not outweigh another person's name.
            if not are_unlike(name, roster[match]) or next(_clues(code, "")) == next(_clues(match, "")):
                matches[code] = match
    return matches


def is_same_name(name: str, other: str) -> bool:
    """Whatever the spacing, width, kind of kana, old or new form of a kanji, and order of family and given name."""
    first, second = _name_parts(name), _name_parts(other)
    return any(
        "".join(a) == "".join(b[n:] + b[:n]) for a, b in ((first, second), (second, first)) for n in range(len(b))
    )


def _name_parts(name: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W_]+", fold(plain).translate(SPELLINGS))


def are_unlike(name: str, other: str) -> bool:
    """Whether two names are both given, and have not one character in common."""
    first, second = set(simplify(name)), set(simplify(other))
    return bool(first and second) and first.isdisjoint(second)


def _clues(code: str, name: str) -> Iterator[set[tuple[str, str]]]:
    plain = simplify(code.partition("@")[0])
    yield {("spelling", re.sub(r"^[a-z]?0*", "", plain) or plain)}
    yield {("name", simplify(name))} if simplify(name) else set()
    # Two ids that become the same by dropping a character from either are one slip apart.
    yield {("slip", plain[:index] + plain[index + 1 :]) for index in range(len(plain) + 1) if len(plain) > 3}
