"""Train one of the judge's adapters: python -m training ja

It learns from the folders in training/data, and from any further data FOLDERS, which need only scores.
If it is interrupted, the same command goes on from its last checkpoint.
"""

import random
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import click
import torch
from safetensors.torch import load_file, save_file
from tqdm import tqdm

from scoring.models import adapters, judge
from scoring.models.loading import locate
from training.examples import DATA, Lesson, is_held_out, labelled, read_lessons
from training.fitting import batches_of, calibrate, fit
from training.recipes import RECIPES
from training.trainee import Trainee
from training.variations import epoch_of


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: replace the shipped adapter.")
def main(name: str, folders: tuple[Path, ...], output: Path | None) -> None:
    recipe, output = RECIPES[name], output or adapters.FOLDER / f"{name}.safetensors"
    torch.manual_seed(0)
    base, chance = locate(judge.DEFAULTS[recipe.language], lambda *_: None), random.Random(0)
    trainee = Trainee(base, recipe.rank)
    if recipe.start:
        trainee.start_from(load_file(adapters.FOLDER / f"{recipe.start}.safetensors"))
    passes = [_lessons([*(DATA / name for name in names), *folders]) for names in recipe.passes]
    epochs = [epoch_of(list(filterfalse(is_held_out, lessons)), chance) for lessons in passes]
    batches = [batch for examples in epochs for batch in batches_of(trainee.encode(examples))]

    checkpoint = output.with_suffix(".checkpoint")
    with tqdm(total=len(batches), mininterval=10) as bar:
        for step, loss in fit(trainee, batches, recipe.rate, checkpoint):
            bar.set_postfix(loss=loss, refresh=False)
            bar.update(step - bar.n)
    held_out = filter(is_held_out, passes[-1])
    calibrate(trainee, trainee.encode([replace(each, model_answers=()) for own in held_out for each in labelled(own)]))
    facts = {"fits": adapters.fingerprint(base), "task": recipe.task}
    save_file({name: weight.detach().half() for name, weight in trainee.adapter.items()}, output, facts)
    checkpoint.unlink()


def _lessons(folders: list[Path]) -> list[Lesson]:
    return [lesson for folder in folders for lesson in read_lessons(folder)]


if __name__ == "__main__":
    main()
