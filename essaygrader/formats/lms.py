"""The downloads of learning management systems: whose each file is, and which files are only the system's records."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from essaygrader.formats.archives import File
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.webpage import html_text

MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*)_(?P<id>\d+)_assign(?P<part>submission|feedback)_")
MANABA = re.compile(r"(?:^|/)([\w.-]+)@([\w.-]+)[/@]", re.ASCII)
CANVAS = re.compile(
    r"(?:^|/)(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z\d]{5})|(?P<name>[^\W_]+)(?:_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_.|(?i:text|link)\.(?i:html)$)"
)
BLACKBOARD = re.compile(r"(?P<attempt>.*_(?P<id>[^_/]+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))(?P<rest>\.txt$|_)")
RECEIPT_NAME = re.compile(r"[^:：\n]+[:：] *(?P<name>.*) \((?P<id>[^()\n]+)\)$", re.MULTILINE)
RECEIPT_HEADING = re.compile(r"\n\n[^\n:：<]{1,30}[:：] *\n")
NOTHING_TYPED = re.compile(r"There is no student submission text.*|この課題.{0,30}(ありません|存在しません)。?")
SAKAI = re.compile(r"(?P<folder>(?:[^/]*/)*?(?P<name>[^/]*)\((?P<id>[^()/]+)\)/)(?P<rest>.+)")
SAKAI_RECORDS = re.compile(
    r"timestamp\.txt|comments\.txt|feedbackText\.html|[^/]*(Feedback|フィードバック|コメント)[^/]*/.*"
)
SAKAI_TEXT = "_submissionText.html"


@dataclass(frozen=True)
class HandIn:
    """One student's submission, which may be several files."""

    ids: tuple[str, ...]
    """manaba gives two, and each site chooses which comes first."""
    name: str = ""
    time: str = ""


Found = Iterator[tuple[File, HandIn | None]]
"""Files with their submissions. None marks a record of the system's own."""


def hand_ins(files: list[File]) -> dict[str, HandIn | None]:
    """By path, for the files that an LMS named."""
    found: dict[str, HandIn | None] = {}
    for layout in (_moodle, _blackboard, _sakai, _manaba, _canvas):
        found |= {file.name: hand_in for file, hand_in in layout([file for file in files if file.name not in found])}
    return found


def typed_in_receipt(file: File, text: str) -> str:
    """Blackboard keeps what a student typed in its receipt, before the comments and the list of files."""
    found = BLACKBOARD.match(file.name)
    if not found or found["rest"] != ".txt" or len(headings := list(RECEIPT_HEADING.finditer(text))) < 3:
        return text
    typed = text[headings[0].end() : headings[-2].start()].strip()
    if NOTHING_TYPED.fullmatch(typed):
        return ""
    return clean_essay(html_text(typed)) if typed.startswith("<") else typed


def is_link(file: File) -> bool:
    return file.name.lower().endswith("_link.html") and bool(CANVAS.search(file.name))


def id_position(pairs: Collection[tuple[str, ...]], known: Collection[str]) -> int:
    """Which of manaba's two ids is the student number: the one on the class list, or else the one with more digits."""

    def fit(position: int) -> tuple[int, float]:
        ids = [pair[position] for pair in pairs]
        return sum(each in known for each in ids), sum(sum(map(str.isdigit, each)) / len(each) for each in ids)

    return max((0, 1), key=fit)


def _matching(pattern: re.Pattern[str], files: list[File]) -> list[tuple[File, re.Match[str]]]:
    return [(file, found) for file in files if (found := pattern.search(file.name))]


def _moodle(files: list[File]) -> Found:
    for file, found in _matching(MOODLE, files):
        yield file, HandIn((found["id"],), found["name"]) if found["part"] == "submission" else None


def _manaba(files: list[File]) -> Found:
    for file, found in _matching(MANABA, files):
        if not re.search(r"\.[a-z]{2,}$", found[2]):  # A folder may also be named after an e-mail address.
            yield file, HandIn(found.groups())


def _canvas(files: list[File]) -> Found:
    """People name files like this too, so all must fit: each name with a number of its own, before a larger one."""
    matches = _matching(CANVAS, files)
    people = {(found["name"], found["id"]) for _, found in matches if found["id"]}
    names, ids = {name for name, _ in people}, {number for _, number in people}
    if (
        len(matches) * 2 > len(files)
        and len(ids) == len(people) < 2 * len(names) + (not people)
        and all(int(found["attachment"]) > int(found["id"] or 0) for _, found in matches if found["attachment"])
        and not (len(ids) == 1 and re.fullmatch(r"20[2-9]\d|\d", min(ids)) and matches[0][1]["attachment"])
    ):
        for file, found in matches:
            yield file, HandIn((found["id"] or found["anonymous"],), found["name"] or "")


def _blackboard(files: list[File]) -> Found:
    matches = [(file, found) for file in files if (found := BLACKBOARD.match(file.name))]
    receipts: Mapping[str, re.Match[str] | None] = {
        found["attempt"]: RECEIPT_NAME.match(clean_essay(_first_line(file)))
        for file, found in matches
        if found["rest"] == ".txt"
    }
    for file, found in matches:
        time = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
        if receipt := receipts.get(found["attempt"]):
            yield file, HandIn((receipt["id"],), receipt["name"], time)
        elif "_attempt_" in file.name:
            yield file, HandIn((found["id"],), "", time)


def _first_line(file: File) -> str:
    return file.data[:500].partition(b"\n")[0].decode("utf-8-sig", "replace")


def _sakai(files: list[File]) -> Found:
    matches = [(file, found) for file in files if (found := SAKAI.fullmatch(file.name))]
    stamped = {found["folder"] for _, found in matches if found["rest"] == "timestamp.txt"}
    if not stamped and not any(found["rest"].endswith(SAKAI_TEXT) for _, found in matches):
        return
    for file, found in matches:
        # Students who handed nothing in have a folder too, with an empty text and no time.
        is_unsent = stamped and found["folder"] not in stamped and len(file.data.strip()) <= len("\ufeff".encode())
        is_record = is_unsent or SAKAI_RECORDS.fullmatch(found["rest"])
        yield file, None if is_record else HandIn((found["id"],), found["name"].replace(", ", " ").strip())
    yield from ((file, None) for file in files if re.search(r"(^|/)grades\.(csv|xlsx?)$", file.name))
