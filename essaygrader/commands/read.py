"""`essaygrader read`"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scoring.types import LANGUAGES

if TYPE_CHECKING:
    from essaygrader.formats.essays import Essays


def essay_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The arguments of `load_essays`, which `score` takes too."""
    for option in (
        click.option("--keep-latest", is_flag=True, help="Where an id appears twice, keep the latest submission."),
        click.option("--sheet", metavar="NAME", help="The sheet, or the table in a zip, to read."),
        click.option("--language", type=click.Choice(LANGUAGES), default="ja", help="The essays' language."),
        click.argument("file", type=click.Path(exists=True, path_type=Path)),
    ):
        command = option(command)
    return command


def load_essays(file: Path, language: str, sheet: str | None, keep_latest: bool) -> "Essays":
    from essaygrader.formats.archives import load
    from essaygrader.formats.errors import FormatError
    from essaygrader.formats.essays import essays_in, unread_prose
    from essaygrader.formats.reading import Choices
    from essaygrader.formats.sheets import ColumnRole
    from essaygrader.formats.sources import open_upload

    sources = open_upload(load(file), language, with_documents=True)
    accepted, index = ["repeats", "parts"] if keep_latest else [], None
    if sheet:
        names = [table.name for table in sources.tables]
        index = next((i for i, name in enumerate(names) if name.endswith((f"[{sheet}]", sheet))), None)
        if index is None:
            raise FormatError("No table is called %(sheet)s. There are: %(names)s.", sheet=sheet, names=names)
        accepted.append("sheets")
    essays = essays_in(sources, Choices(sheet=index))
    essays.reading.insist(accepted)
    prose = unread_prose(essays.reading)
    ignored = essays.reading.columns(ColumnRole.IGNORED)
    unknown = [c.header for c in ignored if c in prose or (c.meaning is None and c.header and c.sample)]
    if unknown:
        click.echo(f"Not read as answers: {', '.join(unknown)}", err=True)
    return essays


@click.command()
@essay_options
def read(**source: Any) -> None:
    """Print what an upload of FILE would import, as one line of JSON per student.

    FILE is a table (CSV, TSV, xlsx, xls or ods), or a zip or folder with a file for each student.
    """
    for student_id, name, answers in load_essays(**source).submissions:
        student = {"student_id": student_id, "name": name, "answers": [answer or "" for answer in answers]}
        # These three are line breaks to some readers of lines, and JSON does not escape them.
        print(json.dumps(student, ensure_ascii=False).translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}))
