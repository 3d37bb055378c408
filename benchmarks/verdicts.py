"""Check the judge's verdicts against the ticks in data folders: python -m benchmarks.verdicts FOLDER ...

With no folder, it takes the Japanese prompts that training holds out.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click

from essaygrader.environment import scoring_options
from scoring import Coverage, PointEvidence, Prompt, score
from scoring.agreement import qwk
from training.examples import DATA, VERDICTS, Lesson, is_held_out, read_lessons

LEVELS = {Coverage.COVERED: 2, Coverage.PARTLY: 1, Coverage.MISSING: 0, Coverage.WRONG: 0}
BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))


class Checked(NamedTuple):
    said: PointEvidence
    truth: Coverage
    decided_at: Sequence[int]


def checked(lesson: Lesson, known: int) -> Iterator[Checked]:
    """The verdicts on the answers whose ticks were not handed over."""
    row, answers, _ = lesson
    prompt = Prompt(row["question"], row["model_answers"], key_points=row["key_points"], language=row["language"])
    shown = random.Random(row["prompt_id"]).sample(range(len(answers)), min(known, len(answers)))
    ticks = {index: answers[index]["points"] for index in shown}
    results = score(prompt, [answer["text"] for answer in answers], options=scoring_options(), known_points=ticks)
    for index, (answer, result) in enumerate(zip(answers, results, strict=True)):
        if result.evidence and index not in shown:
            places = answer.get("decided_at", [()] * len(answer["points"]))
            yield from map(Checked, result.evidence.points, map(VERDICTS.__getitem__, answer["points"]), places)


def report(rows: Sequence[Checked]) -> Iterator[tuple[str, float | None]]:
    def share(hits: list[bool]) -> float | None:
        return fmean(hits) if hits else None

    yield "Per-point QWK", qwk([LEVELS[row.truth] for row in rows], [LEVELS[row.said.coverage] for row in rows])
    called = {verdict: [row.truth for row in rows if row.said.coverage is verdict] for verdict in Coverage}
    given = {verdict: [row.said.coverage for row in rows if row.truth is verdict] for verdict in Coverage}
    yield "Called covered, but absent or wrong", share([LEVELS[truth] == 0 for truth in called[Coverage.COVERED]])
    yield "Stated points found", share([said is Coverage.COVERED for said in given[Coverage.COVERED]])
    yield "Called wrong, and is", share([truth is Coverage.WRONG for truth in called[Coverage.WRONG]])
    yield "Wrong points found", share([said is Coverage.WRONG for said in given[Coverage.WRONG]])
    quoted = [(span, row.decided_at) for row in rows if row.decided_at and (span := row.said.sentence)]
    yield "Quoted the deciding sentence", share([any(a < end <= b for end in ends) for (a, b), ends in quoted])
    for low, high in BANDS:
        band = [row.said.coverage is row.truth for row in rows if low <= (row.said.confidence or 0) < high]
        yield f"Right, of {len(band)} verdicts with confidence from {low}", share(band)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--known", default=0, help="Hand over the ticks of this many answers of each prompt.")
def main(folders: tuple[Path, ...], known: int) -> None:
    lessons = [lesson for folder in folders or sorted(DATA.glob("ja-*")) for lesson in read_lessons(folder)]
    lessons = [lesson for lesson in lessons if lesson.prompt.get("key_points") and (folders or is_held_out(lesson))]
    rows = [row for lesson in lessons for row in checked(lesson, known)]
    click.echo(f"{len(lessons)} prompts, {len(rows)} ticks")
    for name, figure in report(rows):
        click.echo(f"{name:50}{'-' if figure is None else f'{figure:.3f}'}")


if __name__ == "__main__":
    main()
