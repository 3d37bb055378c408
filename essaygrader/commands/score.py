"""`essaygrader score`"""

import csv
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import scoring
from essaygrader.commands.read import essay_options, load_essays

if TYPE_CHECKING:
    from essaygrader.formats.essays import Essays

DOCUMENT = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@essay_options
@click.option("--model-answer", "model_answers", type=DOCUMENT, multiple=True, help="txt, docx or PDF. Repeatable.")
@click.option("--reference", type=DOCUMENT, help="The lecture or reading, as txt, docx or PDF.")
@click.option("--question", default="", help="The question that was asked.")
@click.option("--opinion", is_flag=True, help="The essays argue their own view. --reference is then the passage.")
@click.option("--method", default="auto", show_default=True, help=f"One of {', '.join(scoring.METHODS)}.")
@click.option("--axis", type=click.Choice(scoring.AXES), default=scoring.AXES[0], show_default=True)
@click.option("--column", type=click.IntRange(min=1), help="Which of several answer columns, counted from 1.")
@click.option(
    "--set-aside",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="Give no score to an answer of this many characters or fewer.",
)
def score(
    model_answers: tuple[Path, ...],
    reference: Path | None,
    question: str,
    opinion: bool,
    method: str,
    axis: str,
    column: int | None,
    set_aside: int,
    **source: Any,
) -> None:
    """Score the essays in FILE from 1 to 5, and print CSV."""
    from essaygrader.environment import scoring_options
    from essaygrader.formats.writing import guard
    from essaygrader.progress import progress_bars
    from scoring.text import count_characters, is_blank

    if opinion and is_blank(question):
        raise scoring.InputError("Give --question with --opinion.")
    if not (model_answers or reference or opinion):
        raise scoring.InputError("Give --model-answer or --reference, to score the essays against, or else --opinion.")
    language = source["language"]
    prompt = scoring.Prompt(
        question=question,
        model_answers=[_text_of(path, language) for path in model_answers],
        reference_text=_text_of(reference, language) if reference else "",
        language=language,
        opinion=opinion,
    )
    essays = load_essays(**source)
    answers = _answers_in(essays, column)
    lengths = list(map(count_characters, answers))
    kept = [answer if length > set_aside else "" for answer, length in zip(answers, lengths, strict=True)]
    options = scoring_options()
    if options.llm_url and scoring.get_method(method).consults_llm:
        kept = _masked(kept, essays)
    with progress_bars() as progress:
        results = scoring.score(prompt, kept, method, axis, options=options, progress=progress)

    if short := sum(map(is_blank, kept)) - sum(map(is_blank, answers)):
        click.echo(f"Set aside, with {set_aside} characters or fewer: {short}", err=True)
    for note in sorted({note for result in results for note in result.notes}):
        click.echo(f"Note from {method}: {note}", err=True)
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(["student_id", "characters", "similarity", "score", "flags"])
    for submission, length, result in zip(essays.submissions, lengths, results, strict=True):
        similarity = None if result.similarity is None else round(result.similarity, 6)
        output.writerow([guard(submission.student_id), length, similarity, result.score, " ".join(result.flags)])


def _masked(answers: list[str], essays: "Essays") -> list[str]:
    from essaygrader.exams.masking import Masker, Writer

    writers = [Writer(each.student_id, each.name) for each in essays.submissions]
    masker = Masker(writers, keeps_length=True)
    return list(map(masker.mask, answers, writers))


def _text_of(path: Path, language: str) -> str:
    from essaygrader.formats.archives import load
    from essaygrader.formats.documents import read_document

    [file] = load(path)
    if text := read_document(file.name, file.data, language):
        return text
    raise scoring.InputError(f"{path.name} has no text in it.")


def _answers_in(essays: "Essays", column: int | None) -> list[str]:
    count = len(essays.titles)
    if (column or count) > (count if column else 1):
        choices = "; ".join(f"{number}: {title[:40]}" for number, title in enumerate(essays.titles, 1))
        raise scoring.InputError(f"Choose one of the file's answer columns with --column. It has {choices}")
    return [submission.answers[(column or 1) - 1] or "" for submission in essays.submissions]
