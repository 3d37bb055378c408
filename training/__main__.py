"""Train the judge for a language: python -m training ja

It learns from that language's folders in training/data, and from any further data FOLDERS, which need only scores.
If it is interrupted, the same command goes on from its last checkpoint.
"""

import random
from dataclasses import replace
from pathlib import Path

import click
import torch
from safetensors.torch import save_file
from tqdm import tqdm

from scoring.models import adapters, judge
from scoring.models.loading import locate
from training.examples import DATA, epoch_of, is_held_out, labelled, read_lessons
from training.fitting import batches_of, calibrate, fit
from training.trainee import Trainee


@click.command(help=__doc__)
@click.argument("language", type=click.Choice(list(judge.DEFAULTS)))
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--epochs", default=2, show_default=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: replace the shipped adapter.")
def main(language: str, folders: tuple[Path, ...], epochs: int, output: Path | None) -> None:
    output = output or adapters.FOLDER / f"{language}.safetensors"
    folders = (*sorted(DATA.glob(f"{language}-*")), *folders)
    lessons = [lesson for folder in folders for lesson in read_lessons(folder)]
    taught, held_out = ([lesson for lesson in lessons if is_held_out(lesson) == held] for held in (False, True))
    torch.manual_seed(0)
    base, chance = locate(judge.DEFAULTS[language], lambda *_: None), random.Random(0)
    trainee = Trainee(base)
    batches = [batch for _ in range(epochs) for batch in batches_of(trainee.encode(epoch_of(taught, chance)))]

    checkpoint = output.with_suffix(".checkpoint")
    with tqdm(total=len(batches), mininterval=10) as bar:
        for step, loss in fit(trainee, batches, checkpoint):
            bar.set_postfix(loss=loss, refresh=False)
            bar.update(step - bar.n)
    ticked = [replace(example, model_answers=()) for lesson in held_out for example in labelled(lesson)]
    calibrate(trainee, trainee.encode(ticked))
    facts = {"fits": adapters.fingerprint(base), "base": judge.DEFAULTS[language]}
    facts["trained_on"] = ", ".join(folder.name for folder in folders)
    save_file({name: weight.detach().half() for name, weight in trainee.adapter.items()}, output, facts)
    checkpoint.unlink()


if __name__ == "__main__":
    main()
