"""An upload of essays: each student's answers, in column order."""

import re
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.errors import FormatError, Message, gettext_noop
from essaygrader.formats.headers import HeaderKind, fold, is_request, simplify
from essaygrader.formats.matching import is_same_name
from essaygrader.formats.questions import Ambiguity
from essaygrader.formats.reading import Choices, Purpose, Reading, read
from essaygrader.formats.records import MOST_NAMES, Record
from essaygrader.formats.sheets import Column, ColumnRole, Sheet, looks_like_id, mostly
from essaygrader.formats.sources import Sources
from essaygrader.formats.tables import TableRow, column_letter
from essaygrader.formats.webpage import html_text

MAX_PROMPTS = 100
NOT_WRITING = re.compile(
    r"[\d\s/:.,+-]+|https?://\S+|はい|いいえ|yes|no|true|false|(同意|確認|了解)(します|しました|する|しない)?"
)
NO_PAPER = re.compile(
    r"\W*(欠席|公欠|欠試|未受験|未提出|未登録|提出なし|absent|not (submitted|uploaded)|no submission)\W*( - .*)?"
)
ONLINE_TEXT = ("onlinetext", "オンラインテキスト")
SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "#N/A"}


class Submission(NamedTuple):
    student_id: str
    name: str
    answers: list[str | None]
    """One for each of `Essays.titles`. None where the upload says nothing, which is not the same as a blank."""


class Essays(NamedTuple):
    reading: Reading
    titles: list[str]
    """What the upload calls each of its prompts."""
    submissions: list[Submission]
    rows: dict[tuple[str, str], TableRow]
    """Where each answer stood, by student id and text."""


def answer_columns(sheet: Sheet) -> list[Column]:
    named = sheet.having(HeaderKind.ANSWER)
    # Beside "解答 1", "問題 1" holds the question. Alone, "問1" holds the answers.
    numbered = [column for column in sheet.having(HeaderKind.QUESTION) if not named or _is_essays(column)]
    if any(re.search(r"\d", column.header) for column in named):
        numbered = []
    others = [
        column
        for column in sheet.having(None)
        if (_is_essays(column) and (not named or len(column.sample) * 2 > len(named[0].sample)))
        or (is_request(column.header) and (not column.sample or _is_writing(column)))
        or (not named and not numbered and (column.header or not sheet.header_row) and _is_prose(column))
    ]
    if sheet.having(HeaderKind.FINISHED) and not named:
        # A form asks who the student is, and after its first question asks only questions, however short.
        first = min((column.index for column in numbered + others), default=sheet.width)
        rest = [column for column in sheet.having(None) if column.header and column not in others]
        others += [
            column for column in rest if (column.index > first or len(column.header) > 12) and _is_writing(column)
        ]
    found = named + numbered + others or [column for column in sheet.having(HeaderKind.PROMPT) if _is_essays(column)]
    return sorted(found, key=lambda column: column.index)


def _is_writing(column: Column) -> bool:
    return mostly(not (NOT_WRITING.fullmatch(fold(cell)) or looks_like_id(cell)) for cell in column.sample[:50])


def _is_prose(column: Column) -> bool:
    return _is_writing(column) and any(
        len(cell.encode()) > 45 or re.search(r"[。．]|\w \w+\.", cell) for cell in column.sample
    )


def _is_essays(column: Column) -> bool:
    """Prose that differs from student to student, under a header of its own."""
    varied = len(set(column.sample)) * 2 > len(column.sample)
    long = mostly(len(cell) > 50 or re.search(r"[。．]|\w \w+\.$", cell) for cell in column.sample)
    return bool(column.header) and varied and long and _is_writing(column)


ESSAYS = Purpose(
    answer_columns,
    gettext_noop("No column of answers was recognised among: %(headers)s. Give it a header such as 解答 or answer."),
    {HeaderKind.PROMPT: ColumnRole.PROMPT},
    tells_apart=True,
)


def essays_in(sources: Sources, choices: Choices, most: int | None = None) -> Essays:
    reading = read(sources, replace(ESSAYS, most_essays=most), choices)
    sheet, columns = reading.sheet, reading.columns(ColumnRole.VALUE)
    # A table may also have a row for each essay, with a column that names its prompt.
    prompts = list(dict.fromkeys(record.prompt for record in reading.records)) or [""]
    if not sheet.name:
        prompts.sort(key=lambda prompt: (len(prompt), prompt))
    if len(prompts) * len(columns) > MAX_PROMPTS:
        problem = FormatError(gettext_noop("The upload has answers to more than %(limit)s prompts."), limit=MAX_PROMPTS)
        reading.questions.append(Ambiguity("prompts", problem))
        return Essays(reading, [], [], {})
    titles = [
        prompt if prompt and len(columns) == 1 else f"{prompt} {column.header}".strip()
        for prompt in prompts
        for column in columns
    ]

    is_moodle = sheet.having(HeaderKind.RIGHT_ANSWER, HeaderKind.STARTED, HeaderKind.FAMILY_NAME) and all(
        re.fullmatch(r"(解答|回答|response) ?\d+", fold(column.header)) for column in columns
    )
    by_id: dict[str, list[Submission]] = {}
    too_long, lost, pictures, rows = [], [], [], {}
    states = sheet.having(HeaderKind.OTHER)
    for record in reading.records:
        answers = _submission_of(record, by_id.setdefault(record.student_id, []), len(titles)).answers
        start = prompts.index(record.prompt) * len(columns)
        is_absent = any(_says_no_paper(record.row.cell(each.index)) for each in states) or (
            any(record.values) and all(map(_says_no_paper, filter(None, record.values)))
        )
        for offset, (column, cell) in enumerate(zip(columns, record.values, strict=True)):
            try:
                text = _as_typed(cell, column, is_moodle=bool(is_moodle))
            except FormatError:
                pictures.append(record.row.place(column.index))
                continue
            if limits.is_too_long(text):
                too_long.append(
                    Message("%(id)s (%(places)s)", id=record.student_id, places=record.row.place(column.index))
                )
            elif text in SPREADSHEET_ERRORS and record.row.number:
                lost.append(record.row.place(column.index))
            # Among other answers, the English "absent" may well be one.
            elif not ((is_absent or not text.isascii()) and _says_no_paper(text) if text else is_absent):
                answers[start + offset] = text
                rows[record.student_id, text] = record.sources[offset] if record.sources else record.row
    leave_out = Message(gettext_noop("Leave these out"))
    untitled = [
        column_letter(column.index)
        for column in reading.columns(ColumnRole.IGNORED)
        if not (column.header or column.meaning or (sheet.delimiter and column.index >= sheet.width))
        and _is_prose(column)
    ]
    if untitled and reading.records:
        template = gettext_noop("Column %(columns)s has text but no header. It may hold answers.")
        reading.questions.append(Ambiguity("untitled", FormatError(template, columns=untitled), leave_out))
    if too_long:
        reading.questions.append(Ambiguity("too_long", limits.essays_too_long(too_long), leave_out))
    if lost:
        template = gettext_noop(
            "A spreadsheet took the answer in %(places)s for a formula, and shows an error instead."
        )
        reading.questions.append(Ambiguity("errors", FormatError(template, places=lost), leave_out))
    if pictures:
        template = gettext_noop("The answer in %(places)s is only a picture. Transcribe it first.")
        reading.questions.append(Ambiguity("pictures", FormatError(template, places=pictures), leave_out))
    return Essays(reading, titles, [submission for group in by_id.values() for submission in group], rows)


def hand_in_times(essays: Essays, sources: Sources) -> dict[tuple[str, str], datetime]:
    """By student id and text, where the upload says it beyond doubt. A file's own date does not."""
    from essaygrader.formats.timestamps import certain_time, day_orders  # Few uploads need it.

    columns = [each for each in essays.reading.columns(ColumnRole.TIME) if each.meaning is not HeaderKind.STARTED]
    stamped = {document.path for document in sources.documents if document.hand_in and document.hand_in.time}
    stamps = {
        key: " ".join(row.cell(column.index) for column in columns)
        for key, row in essays.rows.items()
        if columns and (row.number or row.source in stamped)
    }
    orders = day_orders(stamps.values())
    return {key: time for key, stamp in stamps.items() if (time := certain_time(stamp, orders))}


def unread_prose(reading: Reading) -> list[Column]:
    """The columns of sentences that are not imported, apart from a question or model answer repeated in every row."""
    return [
        column
        for column in reading.columns(ColumnRole.IGNORED)
        if column.header
        and column.meaning in (None, HeaderKind.OTHER, HeaderKind.ANSWER, HeaderKind.QUESTION)
        and (len(set(column.sample)) > 1 or len(column.sample) == 1)
        and _is_prose(column)
    ]


def _submission_of(record: Record, under_its_id: list[Submission], width: int) -> Submission:
    for submission in under_its_id[-MOST_NAMES:]:
        if not record.name or not submission.name or is_same_name(record.name, submission.name):
            return submission
    under_its_id.append(Submission(record.student_id, record.name, [None] * width))
    return under_its_id[-1]


def _says_no_paper(cell: str) -> bool:
    return len(cell) < 100 and bool(NO_PAPER.fullmatch(fold(cell)))


def _as_typed(cell: str, column: Column, *, is_moodle: bool) -> str:
    """Moodle's grading worksheet holds HTML. Its quizzes write - for a blank, and three spaces for a line break."""
    if "<" in cell and simplify(column.header) in ONLINE_TEXT and re.search(r"</\w+>|<(br|img)\b", cell):
        return clean_essay(html_text(cell))
    if is_moodle and "\n" not in cell:
        return "" if cell == "-" else re.sub(" {3,}", "\n", cell)
    return cell
