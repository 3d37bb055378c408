"""Keys pressed to reach a data folder's ticks: `python -m benchmarks.keys_pressed FOLDER`.

A simulated rater presses each digit until the tick is the folder's, and then Enter. The machine's ticks and what it
learns from come from the site's own functions. The scorer is rerun after each essay or screenful.
"""

import json
import os
import random
from collections.abc import Sequence
from pathlib import Path

import click
import django

import scoring

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "essaygrader.settings")
django.setup()

from essaygrader.autoscore.ticks import MachineTick, machine_ticks  # noqa: E402
from essaygrader.environment import scoring_options  # noqa: E402
from essaygrader.exams.scheme import KeyPoint  # noqa: E402
from essaygrader.marking.ticking import SCREENFUL, telling_ticks  # noqa: E402

CYCLE = (0, 2, 1)
"""The order in which a digit goes through the ticks."""
HELP = ("none", "ticks", "learning")


class Rater:
    """Someone who marks one prompt, and has no help, the machine's first ticks, or ticks that learn."""

    def __init__(self, prompt: scoring.Prompt, answers: Sequence[dict], measurements: list[dict], help: str) -> None:
        self.prompt, self.measurements, self.help = prompt, measurements, help
        self.texts = [answer["text"] for answer in answers]
        self.points = [KeyPoint(str(index), "", partial=0.5) for index in range(len(prompt.key_points))]
        self.wanted = [{str(index): max(tick, 0) for index, tick in enumerate(each["points"])} for each in answers]
        self.settled: list[dict[str, int]] = [{} for _ in answers]
        self.offered: list[dict[str, int]] = [{} for _ in answers]
        self.keys = 0

    def machine(self) -> list[dict[str, MachineTick]]:
        telling = telling_ticks([(0, *each) for each in zip(self.settled, self.offered, strict=True)])
        known = {index: [ticks.get(point.key) for point in self.points] for index, ticks in enumerate(telling) if ticks}
        target = scoring.Target(known_points=known if self.help == "learning" else {})
        [results] = scoring.combine(self.prompt, self.texts, self.measurements, [target])
        return [machine_ticks(self.points, result.coverage, result.chances) for result in results]

    def settle(self, cells: Sequence[tuple[int, str]], machine: Sequence[dict[str, MachineTick]]) -> None:
        for index, key in cells:
            if self.help != "none":
                self.offered[index][key] = machine[index][key].tick
            wanted = self.settled[index][key] = self.wanted[index][key]
            self.keys += (CYCLE.index(wanted) - CYCLE.index(self.offered[index].get(key, 0))) % len(CYCLE)
        self.keys += 1

    def by_essay(self) -> int:
        for index in random.Random(0).sample(range(len(self.texts)), len(self.texts)):
            self.settle([(index, point.key) for point in self.points], self.machine())
        return self.keys

    def by_key_point(self) -> int:
        for key in (point.key for point in self.points):
            while left := [index for index, ticks in enumerate(self.settled) if key not in ticks]:
                machine = self.machine()
                ranks = {index: (-machine[index][key].tick, -machine[index][key].expected) for index in left}
                self.settle([(index, key) for index in sorted(left, key=ranks.__getitem__)[:SCREENFUL]], machine)
        return self.keys + 1  # One more Enter confirms the marks.


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    every_answer, classes = read_lines(folder / "answers.jsonl"), []
    for line in read_lines(folder / "prompts.jsonl"):
        names = ("question", "model_answers", "reference_text", "key_points", "language")
        prompt = scoring.Prompt(**{name: line[name] for name in names})
        answers = [answer for answer in every_answer if answer["prompt_id"] == line["prompt_id"]]
        measurements = scoring.measure(prompt, [answer["text"] for answer in answers], options=scoring_options())
        classes.append((prompt, answers, measurements))
    click.echo(f"{'':24}{'unaided':>9}{'first ticks':>16}{'learning':>16}")
    for title, way in (("One essay at a time", Rater.by_essay), ("One key point at a time", Rater.by_key_point)):
        unaided, *aided = (sum(way(Rater(*each, help)) for each in classes) for help in HELP)
        click.echo(f"{title:24}{unaided:9}" + "".join(f"{keys:10} {keys / unaided:5.0%}" for keys in aided))


if __name__ == "__main__":
    main()
