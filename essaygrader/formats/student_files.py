"""One file per student, as a sheet with a row for each file."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from essaygrader.formats.archives import File
from essaygrader.formats.cleaning import clean_name
from essaygrader.formats.headers import Meaning
from essaygrader.formats.sheets import SAMPLE, Column, Sheet
from essaygrader.formats.tables import Row

MOODLE = re.compile(r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_")
MANABA = re.compile(r"(?:^|/)(?P<id>[\w-]+)@[\w-]+/", re.ASCII)
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if code != 0xFF0F} | {0x3000: " "}
PROMPT = re.compile(r"(?:設問|問題?|課題|(?<![a-z\d])(?:q|question) ?)\d\d?(?![\da-z])|第\d+問", re.IGNORECASE)
SEAT = re.compile(r"(?:(\d)年[ _/-]?)?([\dA-Z]{1,2})組[ _/-]?(\d{1,2})(?!\d)番?")
# Numbers that are no one's id: a date, a time, a lesson, a version, a copy.
NOT_AN_ID = re.compile(
    r"(?<!\d)(?:20\d\d[-_.年]\d\d?[-_.月]\d\d?日?(?:[ _T-]\d\d[-_.:]?\d\d(?:[-_.:]\d\d)?(?= |$))?(?!\d)"
    r"|\d+(?:年度?|月|日|回|限|字|組))|第\d+[回章講週]?|\(\d\d?\)|(?<=\d{3})-20\d{6}(?![\d-])"
    r"|(?<![a-z])(?:report|essay|answer)(?=\d{3})|のコピー|- ?(?:コピー|copy)|バージョン ?\d+"
    r"|(?<![a-z\d])(?:v|ver|version|rev|week|lesson|report|essay|class|assignment) ?\d\d?(?![\da-z])",
    re.IGNORECASE,
)
CODE = re.compile(
    r"[\w.+]+@[a-z\d.-]+[a-z]|(?:[A-Z]{1,3}-)?[A-Za-z]*\d[A-Za-z\d]*(?:-[A-Z]?\d[A-Za-z\d]*|-[A-Z](?=-\d))*", re.ASCII
)
COMPACT_DATE = re.compile(r"20\d\d((0[1-9]|1[0-2])[0-3]\d(\d{4,6})?)?")
COMMON_WORDS = re.compile(
    r"小論文|レポート|課題|答案|解答|回答|作文|提出用?|学籍番号|\b(essay|report|answer|final)\b", re.IGNORECASE
)
LAYOUT = (Meaning.STUDENT_ID, Meaning.FULL_NAME, Meaning.PROMPT, Meaning.OTHER, Meaning.FINISHED, Meaning.ANSWER)


class Label(NamedTuple):
    """What a file's path says."""

    student_id: str
    name: str
    prompt: str = ""


def is_submission(file: File) -> bool:
    """Whether the path marks a file as one student's work in an LMS download."""
    return bool(MOODLE.search(file.name) or MANABA.search(file.name))


def label_files(paths: list[str]) -> dict[str, Label]:
    """The class's paths are read together, as what they all share (a course code, a title) is no student's."""
    plain = {path: _plain(path) for path in paths}
    codes = {path: CODE.findall(text) for path, text in plain.items()}
    uses = Counter(code for found in codes.values() for code in set(found))
    words = Counter(word for text in plain.values() for word in set(_words(text)))
    shared = {word for word, count in words.items() if count == len(paths) > 1}
    by_shape = defaultdict(set)
    for code in uses:
        by_shape[_shape(code)].add(code)

    def fit(code: str) -> tuple[bool, bool, int, int, bool]:
        everyones = uses[code] == len(paths) > 1
        is_long = sum(map(str.isdigit, code)) > 2
        return not everyones, is_long, len(by_shape[_shape(code)]), -uses[code], not COMPACT_DATE.fullmatch(code)

    labels = {}
    for path, text in plain.items():
        prompt = "".join(PROMPT.findall(path.translate(HALF_WIDTH))[-1:]).upper()
        if moodle := MOODLE.search(path):
            labels[path] = Label(moodle["id"], moodle["name"])
        elif manaba := MANABA.search(path):
            labels[path] = Label(manaba["id"], "")
        else:
            code = max(codes[path], key=fit, default="")
            # A number in the one folder that holds everybody's files names the class.
            if uses[code] == len(paths) > 1 and code not in text.rpartition("/")[2]:
                code = ""
            part = next(part for part in reversed(text.split("/")) if code in part)
            name = " ".join(word for word in _words(part) if word not in shared)
            labels[path] = Label(code, clean_name(name), prompt)
    return labels


def sheet_of(files: list[File], texts: Mapping[str, str], names: Mapping[str, str]) -> Sheet:
    """`texts` has each file's text by path, and `names` the students' names by id, where a list came with them."""
    labels = label_files([file.name for file in files])
    # Moodle adds an empty online text to a submitted file.
    written = {labels[file.name] for file in files if texts[file.name]}
    # "課題1" in only some of the names is those students' title for the one prompt.
    by_prompt = all(label.prompt for label in labels.values())
    rows = []
    for file in files:
        label, text = labels[file.name], texts[file.name]
        if text or label not in written:
            name, folder = names.get(label.student_id, label.name), file.name.rpartition("/")[0]
            cells = [label.student_id, name, label.prompt if by_prompt else "", folder, file.modified, text]
            rows.append(Row(0, cells, file.name))
    columns = [
        Column(index, "", meaning, [row.cells[index] for row in rows if row.cells[index]][:SAMPLE])
        for index, meaning in enumerate(LAYOUT)
    ]
    return Sheet("", 0, columns, rows)


def _plain(path: str) -> str:
    text = path.removesuffix(PurePosixPath(path).suffix).translate(HALF_WIDTH)
    text = SEAT.sub(lambda seat: " {} ".format("-".join(part.lstrip("0") for part in seat.groups() if part)), text)
    return NOT_AN_ID.sub(" ", PROMPT.sub(" ", text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s_/()\[\]【】,.-]+", COMMON_WORDS.sub(" ", CODE.sub(" ", text).replace("_", " ")))


def _shape(code: str) -> str:
    return re.sub(r"[A-Za-z]", "A", re.sub(r"\d", "9", code))
