"""Train one of the judge's adapters: python -m training ja

It learns from the folders in training/data, and from any further data FOLDERS, which need only scores. The stages
that it goes on from are trained first, unless training/stages has them. If it is interrupted, the same command goes
on from its last checkpoint.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, filterfalse
from pathlib import Path

import click
import torch
from safetensors.torch import load_file, save_file
from tqdm import tqdm

from scoring.models import adapters, judge
from scoring.models.judge_network import Adapter
from scoring.models.loading import locate
from training.examples import DATA, Lesson, is_held_out, labelled, read_lessons
from training.fitting import batches_of, calibrate, fit
from training.pruning import pruned
from training.recipes import RECIPES, STAGES, Recipe
from training.trainee import Trainee
from training.variations import epoch_of

STAGES_FOLDER = DATA.with_name("stages")


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: replace the shipped adapter.")
def main(name: str, folders: tuple[Path, ...], output: Path | None) -> None:
    train(RECIPES[name], folders, output or adapters.FOLDER / f"{name}.safetensors")


def train(recipe: Recipe, folders: Sequence[Path], output: Path) -> None:
    start = _mean(list(map(_stage, recipe.starts)))
    torch.manual_seed(0)
    base, chance = locate(judge.DEFAULTS[recipe.language], lambda *_: None), random.Random(0)
    passes = [_lessons([*(DATA / name for name in names), *folders]) for names in recipe.passes]
    epochs = [epoch_of(list(filterfalse(is_held_out, lessons)), chance) for lessons in passes]
    checkpoint = output.with_suffix(".checkpoint")
    if checkpoint.exists():
        _, start, _ = torch.load(checkpoint)
    elif recipe.prunes:
        start = pruned(base, recipe.rank, start, epochs[0])
    trainee = Trainee(base, recipe.rank, start)
    batches = [batch for examples in epochs for batch in batches_of(trainee.encode(examples))]

    with tqdm(desc=output.stem, total=len(batches), mininterval=10) as bar:
        for step, loss in fit(trainee, batches, recipe.rate, checkpoint):
            bar.set_postfix(loss=loss, refresh=False)
            bar.update(step - bar.n)
    if held_out := [example for lesson in filter(is_held_out, chain(*passes[-1:])) for example in labelled(lesson)]:
        calibrate(trainee, trainee.encode([replace(example, model_answers=()) for example in held_out]))
    weights = {name: weight.detach().half() for name, weight in trainee.adapter.items()}
    save_file(weights, output, {"fits": adapters.fingerprint(base)})
    checkpoint.unlink(missing_ok=True)


def _stage(name: str) -> Adapter:
    path = STAGES_FOLDER / f"{name}.safetensors"
    if not path.exists():
        STAGES_FOLDER.mkdir(exist_ok=True)
        train(STAGES[name], (), path)
    return load_file(path)


def _mean(stages: Sequence[Adapter]) -> Adapter:
    return {name: torch.stack([stage[name] for stage in stages]).float().mean(dim=0) for name in set().union(*stages)}


def _lessons(folders: list[Path]) -> list[Lesson]:
    return [lesson for folder in folders for lesson in read_lessons(folder)]


if __name__ == "__main__":
    main()
