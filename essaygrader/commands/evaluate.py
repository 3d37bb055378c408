"""`essaygrader evaluate`"""

import csv
import sys
from pathlib import Path

import click

import scoring

QUICK_METHODS = ("wd", "wdidf", "wdm", "wdmidf", "lsi", "lda", "crater")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("more_methods", nargs=-1, metavar="")  # So that `--method wd wdm` names two.
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME ...",
    help=f"Any of {', '.join(scoring.METHODS)} and bert-N.  [default: {' '.join(QUICK_METHODS)}]",
)
@click.option(
    "--against",
    type=click.Choice(["model", "reference", "both", "key-points"]),
    multiple=True,
    help="What the methods are given; key-points adds those to both. Repeatable.  [default: model, reference]",
)
@click.option("--axis", type=click.Choice(scoring.AXES), default=scoring.AXES[0], show_default=True)
@click.option(
    "--known",
    type=click.IntRange(min=0),
    multiple=True,
    metavar="K",
    help="Tell the methods K final scores of each prompt, and judge the rest. Repeatable.",
)
@click.option("--pick-model-answer", is_flag=True, help="Use the best-rated answer, even if the folder has its own.")
@click.option(
    "--set-aside",
    type=click.IntRange(min=0),
    help="Leave out answers of this many characters or fewer.  [default: 5 in Japanese, 0 in English]",
)
@click.option("--format", "layout", type=click.Choice(["text", "csv"]), default="text", show_default=True)
def evaluate(
    folder: Path,
    more_methods: tuple[str, ...],
    methods: tuple[str, ...],
    against: tuple[str, ...],
    axis: str,
    known: tuple[int, ...],
    pick_model_answer: bool,
    set_aside: int | None,
    layout: str,
) -> None:
    """Compare methods with people's scores in a data FOLDER, as Takeuchi et al. 2021 do."""
    from essaygrader.environment import scoring_options
    from essaygrader.formats.writing import guard
    from essaygrader.progress import progress_bars
    from scoring.evaluation.folder import read_folder
    from scoring.evaluation.layout import CSV_HEADER, TITLES, as_rows, as_text
    from scoring.evaluation.study import FEWEST_JUDGED, LENGTH, Study, method_tables, rater_table

    if more_methods and not methods:
        raise click.UsageError(f"Got unexpected extra argument ({more_methods[0]})")
    questions = read_folder(folder)
    names = list(dict.fromkeys([LENGTH, *(methods + more_methods or QUICK_METHODS)]))
    study = Study(names, axis, known or (0,), pick_model_answer, set_aside, scoring_options())
    with progress_bars() as progress:
        wanted = [
            table
            for source in against or ("model", "reference")
            for table in method_tables(questions, source, study, progress)
        ]
    if not any(table.rows for table in wanted):
        raise scoring.InputError(
            "No prompt can be judged. Each needs the text that --against names and rated answers besides "
            f"its model answer: with --known K, K + {FEWEST_JUDGED} of them."
        )

    for table in wanted:
        if lacking := len(questions) - len(table.rows):
            click.echo(f"{TITLES[table.against]}: {lacking} prompts lack that text, or enough ratings.", err=True)
    for method, note in sorted({note for table in wanted for note in table.notes}):
        click.echo(f"Note from {method}: {note}", err=True)
    tables = [table for table in (rater_table(questions, study), *wanted) if table.rows]
    if layout == "text":
        click.echo("\n\n".join(map(as_text, tables)))
        return
    rows = [CSV_HEADER, *(row for table in tables for row in as_rows(table))]
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
