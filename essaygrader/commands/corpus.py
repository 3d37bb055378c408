"""`essaygrader corpus`"""

from pathlib import Path

import click

import scoring


@click.group()
def corpus() -> None:
    """Learn word weights, topics and word vectors from a large body of text."""


@corpus.command()
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder, or a corpus to replace.  [default: corpus in the data folder]",
)
@click.option("--language", type=click.Choice(scoring.LANGUAGES), default="ja", show_default=True)
@click.option("--idf-only", is_flag=True, help="Skip the topics and vectors, which take most of the time.")
def build(sources: tuple[Path, ...], output: Path | None, language: str, idf_only: bool) -> None:
    """Make idf, LSI, LDA and word vectors from SOURCES.

    A source is a Wikipedia dump (.xml), JSON Lines with a "text" field (.jsonl), a folder of texts (.txt), or a
    table of document frequencies (.tsv, .csv), from which idf then comes. Any may be compressed (.gz, .bz2, .xz).
    """
    from essaygrader.environment import data_folder, scoring_options
    from essaygrader.progress import progress_bars
    from scoring.corpus.build import build_corpus

    folder = (output or data_folder() / "corpus").resolve()
    with progress_bars() as progress:
        built = build_corpus(sources, folder, language, scoring_options().dictionary, progress, idf_only=idf_only)
    click.echo(f"Built, with idf from {built.documents:,} documents. To score with it, set:", err=True)
    click.echo(f"ESSAYGRADER_CORPUS={folder}")
