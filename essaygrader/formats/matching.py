"""Whether two ids or two names are the same, and which student an unknown id probably means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from essaygrader.formats.headers import fold, simplify

# Forms that one person's name takes on a roster and on a keyboard.
SPELLINGS = str.maketrans(
    "髙﨑嵜𠮷邊邉齋齊斉澤濱濵廣國櫻眞惠德瀨龍嶋嶌冨栁條藏壽榮實與彌禮淺關黑萬學ヶ",
    "高崎崎吉辺辺斎斎斎沢浜浜広国桜真恵徳瀬竜島島富柳条蔵寿栄実与弥礼浅関黒万学け",
) | {code: code - 0x60 for code in range(ord("ァ"), ord("ヴ") + 1)}


def respelled(codes: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each id, the one known id that differs from it only in letter case or in zeros that Excel drops."""
    spellings = defaultdict(list)
    for code in known:
        spellings[_plain_id(code)].append(code)
    return {code: alike[0] for code in codes if len(alike := spellings[_plain_id(code)]) == 1}


def likely_matches(unknown: list[tuple[str, str]], known: Mapping[str, str], *, by_slips: bool) -> list[str | None]:
    """For each unknown id and name, the known id if the clues point to just one. `known` gives names by id.

    The surest clue is the same number within the id, then the same name, then an id that is one slip away.
    Without `by_slips`, only the name counts.
    """
    owners = defaultdict(set)
    for code, name in known.items() if unknown else ():
        for clues in _clues(code if by_slips else "", name):
            for clue in clues:
                owners[clue].add(code)

    def match(code: str, name: str) -> str | None:
        candidates: set[str] = set()
        for clues in _clues(code if by_slips else "", name):
            found = set().union(*(owners.get(clue, ()) for clue in clues))
            candidates = (candidates & found if candidates else found) or candidates
        if len(candidates) != 1:
            return None
        [only] = candidates
        # Ids in a class are all one slip apart, so that clue alone does not outweigh another person's name.
        is_other_person = name and known[only] and not is_same_name(name, known[only])
        return None if is_other_person and _number(code) != _number(only) else only

    return [match(code, name) for code, name in unknown]


def is_same_name(name: str, other: str) -> bool:
    """Whatever the spacing, width, kind of kana, old or new form of a kanji, and order of family and given name."""
    first, second = _name_parts(name), _name_parts(other)
    if not first and not second:
        return name == other
    return any(
        "".join(a) == "".join(b[n:] + b[:n]) for a, b in ((first, second), (second, first)) for n in range(len(b))
    )


def _name_parts(name: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W_]+", fold(plain).translate(SPELLINGS))


def is_part_of_name(words: str, name: str) -> bool:
    """Whether the words of a file name hold the whole name, or are only its family or given name."""
    part, whole = "".join(_name_parts(words)), "".join(_name_parts(name))
    return whole in part or part in _name_parts(name) or (len(part) > 1 and " " not in name and whole.startswith(part))


def _plain_id(code: str) -> str:
    return re.sub(r"^0+(?=\d)", "", code.casefold())


def _number(code: str) -> str:
    """Without what an account adds to it: s00123@example.org is 123."""
    plain = simplify(code.partition("@")[0])
    return _plain_id(re.sub(r"^[a-z](?=\d)", "", plain))


def _clues(code: str, name: str) -> Iterator[set[tuple[str, str]]]:
    plain, parts = simplify(code.partition("@")[0]), _name_parts(name)
    yield {("number", _number(code))} if plain else set()
    yield {("name", "".join(parts[n:] + parts[:n])) for n in range(len(parts))}
    # Two ids that become the same by dropping a character from either are one slip apart.
    yield {("slip", plain[:index] + plain[index + 1 :]) for index in range(len(plain) + 1) if len(plain) > 3}
