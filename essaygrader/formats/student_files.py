"""One file per student, as a sheet with a row for each paper."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from essaygrader.formats.errors import FormatError, Message, gettext_noop
from essaygrader.formats.file_names import Label, known_id_in, label_files, part_like, parts_of
from essaygrader.formats.headers import HeaderKind
from essaygrader.formats.lms import HandIn, id_position
from essaygrader.formats.questions import Ambiguity
from essaygrader.formats.sheets import SAMPLE, Column, Sheet
from essaygrader.formats.tables import TableRow

LAYOUT = (
    HeaderKind.STUDENT_ID,
    HeaderKind.FULL_NAME,
    HeaderKind.PROMPT,
    HeaderKind.OTHER,
    HeaderKind.FINISHED,
    HeaderKind.ANSWER,
)


class Document(NamedTuple):
    path: str
    text: str
    modified: str
    hand_in: HandIn | None
    """Given where an LMS named the file."""


def example_path(documents: list[Document]) -> str:
    """The path in which a teacher points at the id: one with the usual number of parts."""
    paths = sorted((document.path for document in documents), key=lambda path: len(parts_of(path)))
    return paths[(len(paths) - 1) // 2]


def sheet_of(
    documents: list[Document], names: Mapping[str, str], known: Collection[str], id_part: int | None
) -> tuple[Sheet, list[Ambiguity]]:
    """`names` are from a list that came with the files, `known` are the exam's ids, and `id_part` is the teacher's."""
    labels = _labels(documents, {*known, *names}, id_part)
    documents, questions = _one_for_each_hand_in(documents, labels)
    # "課題1" in only some of the names is those students' title for the one prompt.
    by_prompt = all(label.prompt for label in labels.values())
    rows = []
    for path, text, modified, hand_in in documents:
        code, name, prompt = labels[path]
        time = (hand_in and hand_in.time) or modified
        cells = [code, names.get(code, name), prompt if by_prompt else "", path.rpartition("/")[0], time, text]
        rows.append(TableRow(0, cells, path))
    columns = [
        Column(index, "", meaning, [row.cells[index] for row in rows if row.cells[index]][:SAMPLE])
        for index, meaning in enumerate(LAYOUT)
    ]
    return Sheet("", 0, columns, rows), questions


def _labels(documents: list[Document], known: set[str], id_part: int | None) -> dict[str, Label]:
    labels = label_files([document.path for document in documents if not document.hand_in], known)
    position = id_position([each.hand_in.ids for each in documents if each.hand_in and each.hand_in.ids[1:]], known)
    for path, _, _, hand_in in documents:
        if hand_in:
            code = hand_in.ids[position if hand_in.ids[1:] else 0]
            code = code if code in known else known_id_in(path, known) or code
            labels[path] = Label(code, hand_in.name.replace(code, "").strip())
    example = example_path(documents)
    if id_part is not None and id_part < len(parts_of(example)):
        return {path: label._replace(student_id=part_like(path, example, id_part)) for path, label in labels.items()}
    return labels


def _one_for_each_hand_in(
    documents: list[Document], labels: dict[str, Label]
) -> tuple[list[Document], list[Ambiguity]]:
    """Files that were handed in together are not resubmissions: the latest may be only a note to the teacher."""
    groups = defaultdict(list)
    for document in documents:
        groups[document.hand_in or document.path].append(document)
    written = {labels[document.path] for document in documents if document.text}
    kept, left_out = [], []
    for group in groups.values():
        longest = max(group, key=lambda document: len(document.text))
        left_out += [document.path for document in group if document.text not in ("", longest.text)]
        if longest.text or labels[longest.path] not in written:
            kept.append(longest)
    if not left_out:
        return kept, []
    template = gettext_noop(
        "Some students handed in more than one text. The shorter are: %(files)s (%(count)s in all)."
    )
    offer = Message(gettext_noop("Import each student's longest text, and leave these out"))
    return kept, [Ambiguity("parts", FormatError(template, files=left_out, count=len(left_out)), offer)]
