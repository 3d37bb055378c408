"""The text of PDFs. One whose text cannot be trusted is a scan."""

import json
import subprocess
from collections.abc import Iterable

from essaygrader.formats import limits
from essaygrader.formats.errors import FormatError, LimitError, ScanError, damaged, gettext_noop, locked
from essaygrader.formats.isolation import run_reader

SECONDS = 60
MOST_CRASHES = 10


def read_pdfs(pdfs: Iterable[bytes]) -> dict[bytes, str | FormatError]:
    """Each one's text, or its fault. A class is read at once, as starting the reader takes longer than a PDF does."""
    waiting = list(dict.fromkeys(pdfs))
    results: dict[bytes, str | FormatError] = {}
    for _ in range(MOST_CRASHES):
        if not waiting:
            break
        try:
            run = run_reader("pdf_process", b"".join(b"%d\n%b" % (len(pdf), pdf) for pdf in waiting), seconds=SECONDS)
        except subprocess.TimeoutExpired as error:
            raise LimitError(gettext_noop("The PDFs take too long to read. Upload fewer at a time.")) from error
        outcomes = [_outcome(json.loads(line)) for line in run.stdout.split(b"\n")[:-1]]
        # The one after the last that was read, if there is one, made the reader crash.
        results |= zip(waiting, [*outcomes, damaged()], strict=False)
        waiting = waiting[len(outcomes) + 1 :]
    return results | dict.fromkeys(waiting, damaged())


def _outcome(result: dict[str, str]) -> str | FormatError:
    match result.get("fault"):
        case "locked":
            return locked()
        case "long":
            return limits.document_too_long()
        case "scan":
            return ScanError(
                gettext_noop("The PDF has no text that can be read: it is a scan, or damaged. Transcribe it first.")
            )
    return result["text"]
