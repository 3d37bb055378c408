"""An upload of essays: each student's answers, in column order."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from essaygrader.formats import limits
from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError, Message, gettext_noop
from essaygrader.formats.headers import Meaning, fold, is_request
from essaygrader.formats.questions import Question
from essaygrader.formats.reading import Choices, Purpose, Reading, read
from essaygrader.formats.sheets import Column, Role, Sheet, looks_like_id, mostly
from essaygrader.formats.sources import Sources, open_upload
from essaygrader.formats.tables import column_letter

MAX_PROMPTS = 100
NOT_WRITING = re.compile(
    r"[\d\s/:.,+-]+|https?://\S+|はい|いいえ|yes|no|true|false|(同意|確認|了解)(します|しました|する|しない)?"
)
NO_PAPER = re.compile(r"欠席|未提出|未登録|absent|not (submitted|uploaded)")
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


def answer_columns(sheet: Sheet) -> list[Column]:
    named = sheet.having(Meaning.ANSWER)
    # Beside "解答 1", "問題 1" holds the question. Alone, "問1" holds the answers.
    numbered = [column for column in sheet.having(Meaning.QUESTION) if not named or _is_essays(column)]
    if any(re.search(r"\d", column.header) for column in named):
        numbered = []
    others = [
        column
        for column in sheet.having(None)
        if (_is_essays(column) and (not named or len(column.sample) * 2 > len(named[0].sample)))
        or (is_request(column.header) and (not column.sample or _is_writing(column)))
        or (not named and not numbered and (column.header or not sheet.header_row) and _is_prose(column))
    ]
    if sheet.having(Meaning.FINISHED) and not named:
        # A form asks who the student is, and after its first question asks only questions, however short.
        first = min((column.index for column in numbered + others), default=sheet.width)
        rest = [column for column in sheet.having(None) if column.header and column not in others]
        others += [
            column for column in rest if (column.index > first or len(column.header) > 12) and _is_writing(column)
        ]
    found = named + numbered + others or [column for column in sheet.having(Meaning.PROMPT) if _is_essays(column)]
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
    {Meaning.PROMPT: Role.PROMPT},
)


def read_essays(files: Iterable[File], language: str = "ja", sheet: int | None = None) -> Essays:
    return essays_in(open_upload(files, language, with_documents=True), Choices(sheet=sheet))


def essays_in(sources: Sources, choices: Choices) -> Essays:
    reading = read(sources, ESSAYS, choices)
    sheet, columns = reading.sheet, reading.columns(Role.VALUE)
    # A table may also have a row for each essay, with a column that names its prompt.
    prompts = list(dict.fromkeys(record.prompt for record in reading.records)) or [""]
    if not sheet.name:
        prompts.sort(key=lambda prompt: (len(prompt), prompt))
    if len(prompts) * len(columns) > MAX_PROMPTS:
        problem = FormatError(gettext_noop("The upload has answers to more than %(limit)s prompts."), limit=MAX_PROMPTS)
        reading.questions.append(Question("prompts", problem))
        return Essays(reading, [], [])
    titles = [
        prompt if prompt and len(columns) == 1 else f"{prompt} {column.header}".strip()
        for prompt in prompts
        for column in columns
    ]

    is_moodle = sheet.having(Meaning.RIGHT_ANSWER, Meaning.STARTED, Meaning.FAMILY_NAME) and all(
        re.fullmatch(r"(解答|回答|response) ?\d+", fold(column.header)) for column in columns
    )
    submissions: dict[str, Submission] = {}
    too_long, lost = [], []
    states = sheet.having(Meaning.OTHER)
    for record in reading.records:
        blank = Submission(record.student_id, record.name, [None] * len(titles))
        answers = submissions.setdefault(record.student_id, blank).answers
        start = prompts.index(record.prompt) * len(columns)
        for offset, (column, text) in enumerate(zip(columns, record.values, strict=True)):
            if limits.is_too_long(text):
                too_long.append(
                    Message("%(id)s (%(places)s)", id=record.student_id, places=record.row.place(column.index))
                )
            elif text in SPREADSHEET_ERRORS and record.row.number:
                lost.append(record.row.place(column.index))
            elif text or not any(NO_PAPER.fullmatch(fold(record.row.cell(each.index))) for each in states):
                answers[start + offset] = "" if is_moodle and text == "-" else text
    leave_out = Message(gettext_noop("Leave these out"))
    untitled = [
        column_letter(column.index)
        for column in reading.columns(Role.IGNORED)
        if not (column.header or column.meaning or (sheet.delimiter and column.index >= sheet.width))
        and _is_prose(column)
    ]
    if untitled and reading.records:
        template = gettext_noop("Column %(columns)s has text but no header. It may hold answers.")
        reading.questions.append(Question("untitled", FormatError(template, columns=untitled), leave_out))
    if too_long:
        reading.questions.append(Question("too_long", limits.essays_too_long(too_long), leave_out))
    if lost:
        template = gettext_noop(
            "A spreadsheet took the answer in %(places)s for a formula, and shows an error instead."
        )
        reading.questions.append(Question("errors", FormatError(template, places=lost), leave_out))
    return Essays(reading, titles, list(submissions.values()))
