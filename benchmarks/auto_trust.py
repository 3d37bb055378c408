"""How far `auto` can be trusted, beyond its QWK: python -m benchmarks.auto_trust FOLDER ...

For comprehension, it prints where the large errors lie, how often good answers are flagged, and what the best and
the worst answers score as classes of their own.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import click

from essaygrader.environment import scoring_options
from scoring import Prompt, Result, Target, combine, measure
from scoring.evaluation.folder import Question, read_folder
from scoring.text import is_blank

LARGE_ERROR = 2


@dataclass(frozen=True)
class Judged:
    result: Result
    final: int

    @property
    def error(self) -> int:
        return abs((self.result.score or 0) - self.final)


def trials(question: Question) -> Iterator[tuple[str | int, list[Judged]]]:
    """Results with 0, 10 and 30 of the scores known; and of the good and the poor answers, scored apart."""
    rated = [(answer.text, answer.final("comprehension")) for answer in question.answers if not is_blank(answer.text)]
    texts = [text for text, final in rated if final is not None]
    finals = [final for _, final in rated if final is not None]
    prompt = Prompt(question.text, question.model_answers, question.reference_text, language=question.language)
    measurements = measure(prompt, texts, options=scoring_options())

    def judge(members: Sequence[int], known: int = 0) -> list[Judged]:
        shown = random.Random(question.id).sample(range(len(members)), known)
        target = Target(scale=question.scale, known={place: finals[members[place]] for place in shown})
        [results] = combine(prompt, [texts[i] for i in members], [measurements[i] for i in members], [target])
        return [Judged(results[place], finals[i]) for place, i in enumerate(members) if place not in shown]

    yield from ((known, judge(range(len(texts)), known)) for known in (0, 10, 30) if len(texts) >= known + 10)
    low, high = question.scale
    yield "good", judge([i for i, final in enumerate(finals) if final - low >= 0.75 * (high - low)])
    yield "poor", judge([i for i, final in enumerate(finals) if final - low <= 0.25 * (high - low)])


def report(folder: Path) -> Iterator[str]:
    pooled: dict[str | int, list[Judged]] = defaultdict(list)
    for question in read_folder(folder):
        for trial, judged in trials(question):
            pooled[trial] += judged
    for known in (0, 10, 30):
        judged = sorted(pooled[known], key=lambda each: -(each.result.uncertainty or 0))
        is_large = [each.error >= LARGE_ERROR for each in judged]
        if any(is_large):
            stated = math.sqrt(fmean((each.result.uncertainty or 0) ** 2 for each in judged))
            actual = math.sqrt(fmean(each.error**2 for each in judged))
            yield (
                f"{known} scored: {fmean(is_large):.0%} are {LARGE_ERROR} or more points off, and the least sure fifth "
                f"holds {sum(is_large[: len(judged) // 5]) / sum(is_large):.0%} of those; "
                f"root mean square uncertainty {stated:.2f}, error {actual:.2f}"
            )
    for kind in ("good", "poor"):
        if results := [each.result for each in pooled[kind]]:
            mean, flagged = fmean(r.score or 0 for r in results), fmean(bool(r.flags) for r in results)
            yield f"the {kind} answers as a class: mean score {mean:.1f}, {flagged:.0%} flagged"


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    for folder in folders:
        for line in report(folder):
            click.echo(f"{folder.name}, {line}")


if __name__ == "__main__":
    main()
