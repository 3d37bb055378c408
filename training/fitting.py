"""The training loop, and the calibration that follows it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor

from scoring.models.judge import VERDICTS
from scoring.models.readers import in_batches
from training.trainee import Encoded, Trainee, loss_of

BATCH_TOKENS = 1200
WARM_UP_STEPS = 30
CHECKPOINT_STEPS = 50


def batches_of(encoded: Sequence[Encoded]) -> list[list[Encoded]]:
    return list(in_batches(encoded, lambda each: each.size, BATCH_TOKENS))


def fit(
    trainee: Trainee, batches: Sequence[list[Encoded]], rate: float, checkpoint: Path
) -> Iterator[tuple[int, float]]:
    """Each step's number and loss. If there is a checkpoint, the trainee must have started from its adapter."""
    weights, done = trainee.weights, 0
    optimiser = torch.optim.AdamW(weights, rate, weight_decay=0.01, fused=True)
    if checkpoint.exists():
        done, _, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
    for step, batch in enumerate(batches[done:], done + 1):
        # The rate rises, holds until halfway, and then falls to nothing.
        optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, 1, 2 * (1 - (step - 1) / len(batches)))
        loss = torch.stack(list(map(loss_of, batch, trainee(batch)))).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()
        if step % CHECKPOINT_STEPS == 0 or step == len(batches):
            torch.save((step, trainee.adapter, optimiser.state_dict()), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
        yield step, loss.item()


def calibrate(trainee: Trainee, held_out: Sequence[Encoded]) -> None:
    """Rescale the verdicts so that their probabilities come true on unseen prompts (Guo et al. 2017)."""
    with torch.no_grad():
        logits = torch.cat([output.verdicts for batch in batches_of(held_out) for output in trainee(batch)])
    truths = torch.tensor([VERDICTS.index(tick.verdict) for each in held_out for tick in each.example.ticks])
    scale, shift = torch.ones(1, requires_grad=True), torch.zeros(len(VERDICTS), requires_grad=True)
    optimiser = torch.optim.LBFGS([scale, shift], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        found = torch.nn.functional.cross_entropy(scale * logits + shift, truths)
        found.backward()
        return found

    optimiser.step(loss)
    trainee.adapter["verdicts.weight"].data.mul_(scale.data)
    trainee.adapter["verdicts.bias"].data.mul_(scale.data).add_(shift.data)
