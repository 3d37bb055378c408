"""What the paths of a class's files say: each student's id and name, and the prompt."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from essaygrader.formats.cleaning import clean_name

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if code != 0xFF0F} | {0x3000: " "}
PROMPT = re.compile(r"(?:設問|問題?|課題|(?<![a-z\d])(?:q|question) ?)\d\d?(?![\da-z])|第\d+問", re.IGNORECASE)
SEAT = re.compile(r"(?:(\d)年[ _/-]?)?([\dA-Z]{1,2})組[ _/-]?(\d{1,2})(?!\d)番?")
# Numbers that are no one's id: a date, a time, a lesson, a version, a copy. 15月岡 and 12日高 are not dates.
NOT_AN_ID = re.compile(
    r"(?<!\d)(?:20\d\d[-_.年]\d\d?[-_.月]\d\d?日?(?:[ _T-]\d\d[-_.:]?\d\d(?:[-_.:]\d\d)?(?= |$))?(?!\d)"
    r"|(?<![a-z])(?:(?:20\d\d|\d\d?)年度?|\d\d?月\d\d?日|\d\d?[月日](?:(?![一-鿿])|(?=提出|締|実施|課題|[分目]))"
    r"|\d\d?[回限組]|\d{2,4}字))|第\d+[回章講週]?|\(\d\d?\)|(?<=\d{3})-20\d{6}(?![\d-])"
    r"|(?<![a-z])(?:report|essay|answer)(?=\d{3})|のコピー|- ?(?:コピー|copy)|バージョン ?\d+"
    r"|(?<![a-z\d])(?:v|ver|version|rev|week|lesson|report|essay|class|assignment) ?\d\d?(?![\da-z])",
    re.IGNORECASE,
)
CODE = re.compile(
    r"[\w.+]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]+"
    r"|(?:[A-Z]{1,3}-)?[A-Za-z]*\d[A-Za-z\d]*(?:-[A-Z]?\d[A-Za-z\d]*|-[A-Z](?=-\d))*",
    re.ASCII,
)
PART = re.compile(f"{CODE.pattern}|[A-Za-z]+", re.ASCII)
COMPACT_DATE = re.compile(r"20\d\d((0[1-9]|1[0-2])[0-3]\d(\d{4,6})?)?")
COMMON_WORDS = re.compile(
    r"小論文|レポート|課題|答案|解答|回答|作文|感想文?|再?提出[用版]?|(修正|訂正|改訂|最終|完成)[版済後]?|清書|下書き|学籍番号"
    r"|(?<![a-z])(essay|report|answer|final|revised|draft)(?![a-z])",
    re.IGNORECASE,
)
KANJI = "[一-鿿々ヶ\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef]"
NAME = re.compile(
    rf"(?!.*(について|とは))([^\W\d_]{{1,20}}([ ・'][^\W\d_]{{1,20}}){{1,3}}"
    rf"|{KANJI}{{1,7}}|{KANJI}{{1,3}}[ぁ-ヿ]{{2,4}}{KANJI}?"
    r"|[ぁ-ん]{2,8}|[A-Za-z]{2,20})"
)


class Label(NamedTuple):
    """What a file's path says."""

    student_id: str
    name: str
    prompt: str = ""


def label_files(paths: list[str], known: Collection[str] = ()) -> dict[str, Label]:
    """The class's paths are read together, as what they all share (a course code, a title) is no student's.

    Of several numbers in a path, one of the `known` ids is preferred.
    """
    plain = {path: _plain(path) for path in paths}
    codes = {path: CODE.findall(text) for path, text in plain.items()}
    uses = Counter(code for found in codes.values() for code in set(found))
    words = Counter(word for text in plain.values() for word in set(" ".join(_phrases(text)).split()))
    shared = {word for word, count in words.items() if count == len(paths) > 1}
    by_shape = defaultdict(set)
    for code in uses:
        by_shape[_shape(code)].add(code)

    def fit(code: str) -> tuple[int, ...]:
        everyones = uses[code] == len(paths) > 1
        digits, alike = sum(map(str.isdigit, code)), len(by_shape[_shape(code)])
        is_long, is_date = digits > 2, bool(COMPACT_DATE.fullmatch(code))
        return not everyones, code in known and is_long, is_long, alike, -uses[code], not is_date, digits > 4

    labels = {}
    for path, text in plain.items():
        code = max(codes[path], key=fit, default="")
        # A number in the one folder that holds everybody's files names the class.
        if uses[code] == len(paths) > 1 and code not in text.rpartition("/")[2]:
            code = ""
        part = next(part for part in reversed(text.split("/")) if code in part)
        prompt = "".join(PROMPT.findall(path.translate(HALF_WIDTH))[-1:]).upper()
        labels[path] = Label(code, _name(part, shared, len(paths)), prompt)
    return labels


def known_id_in(path: str, known: Collection[str]) -> str:
    """The one known id in a path, unless it is so short that it may be there by chance."""
    found = {code for code in CODE.findall(_plain(path)) if code in known and len(code) > 3}
    return found.pop() if len(found) == 1 else ""


def parts_of(path: str) -> list[str]:
    """Everything in a path that a teacher might point at as the id."""
    return PART.findall(_stem(path))


def part_like(path: str, example: str, index: int) -> str:
    """The part of a path that stands where `parts_of(example)[index]` does, and looks most like it."""
    model = parts_of(example)[index]

    def places(parts: list[str]) -> dict[int, tuple[int, int]]:
        """Counted from each end, among the parts of the same kind, since names differ in their number of words."""
        alike = [position for position, part in enumerate(parts) if part.isalpha() == model.isalpha()]
        return {position: (rank, len(alike) - rank) for rank, position in enumerate(alike)}

    parts, wanted = parts_of(path), places(parts_of(example))[index]
    fits = {
        position: 3 * (_shape(parts[position]) == _shape(model)) + 2 * (first == wanted[0]) + 2 * (last == wanted[1])
        for position, (first, last) in places(parts).items()
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return parts[best] if best is not None and fits[best] else ""


def _stem(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix).translate(HALF_WIDTH)


def _plain(path: str) -> str:
    text = SEAT.sub(lambda seat: " {} ".format("-".join(n.lstrip("0") for n in seat.groups() if n)), _stem(path))
    return NOT_AN_ID.sub(" ", PROMPT.sub(" ", text))


def _phrases(text: str) -> list[str]:
    phrases = re.split(r"[_/()\[\]【】@-]", COMMON_WORDS.sub("_", CODE.sub("_", text)))
    return [" ".join(words) for phrase in phrases if (words := re.findall(r"[^\s,.]+", phrase))]


def _name(part: str, shared: set[str], class_size: int) -> str:
    """Empty where the words are a title. Two or three students may share a family name, but a class does not."""
    kept = []
    for phrase in _phrases(part):
        own = [word for word in phrase.split() if word not in shared]
        kept.append(phrase if len(own) == 1 and len(phrase.split()) == 2 and class_size <= 3 else " ".join(own))
    names = [phrase for phrase in kept if NAME.fullmatch(phrase)]
    # A Japanese name has two parts at most, and a course's title comes before it.
    return clean_name(names[-1] if len(names) > 2 and not names[-1].isascii() else " ".join(names))


def _shape(code: str) -> str:
    return re.sub(r"[A-Za-z]", "A", re.sub(r"\d", "9", code))
