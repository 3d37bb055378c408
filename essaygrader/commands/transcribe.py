"""`essaygrader transcribe`"""

import json
from pathlib import Path

import click

from essaygrader.handwriting.types import WHY_WITHHELD, Layout


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--layout",
    type=click.Choice([layout.value for layout in Layout]),
    required=True,
    help="The paper: a grid, horizontal rules, or plain with vertical or horizontal writing.",
)
def transcribe(file: Path, layout: str) -> None:
    """Print a draft of what each page of FILE says, as a line of JSON.

    FILE is a PDF, JPEG, PNG or TIFF file, or a zip of those. Where no draft can be trusted, the text is null.
    """
    from essaygrader.formats.scans import open_scan
    from essaygrader.handwriting import drafts, imaging

    with open_scan(file) as pages:
        for number, page in enumerate(pages.rest, 1):
            draft = drafts.transcribe(imaging.from_page(page), Layout(layout))
            reason = draft.withheld and WHY_WITHHELD[draft.withheld]
            line = {"page": number, "text": draft.text, "doubtful": draft.doubtful, "reason": reason}
            print(json.dumps(line, ensure_ascii=False), flush=True)
