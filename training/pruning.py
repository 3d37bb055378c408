"""Choosing the attention heads and neurons that the judge can do without.

The base model knows a hundred languages, and much that marking never asks. A part's worth is its Fisher information:
how far the loss would move, to first order, if the part always gave its mean (Molchanov et al. 2019).
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from scoring.models.judge_network import Adapter
from scoring.models.linear import BLOCK, Linear
from training.examples import Example
from training.fitting import batches_of
from training.trainee import Trainee, loss_of

SAMPLE = 400
"""How many examples the parts are weighed on."""
RUN = 64
"""Tokens whose effects are added before they are squared, since those of neighbours may cancel."""


class Kind(NamedTuple):
    source: str
    """The layer whose outputs they are."""
    width: int
    """How many of those one part has."""
    kept: float
    least: int
    """How many outputs even the least needed layer keeps."""


KINDS = {"merge": Kind("project", BLOCK, 0.72, 3 * BLOCK), "narrow": Kind("widen", 1, 0.54, 10 * BLOCK)}
"""Heads and neurons, by the layer that reads them."""


class _Meter:
    """A layer that notes its inputs' means, and what each part of them is worth."""

    def __init__(self, layer: Linear, inputs: int, width: int) -> None:
        self.layer, self._width = layer, width
        self._rows, self.mean, self.worth = 0, torch.zeros(inputs), torch.zeros(inputs // width)

    def __call__(self, rows: Tensor) -> Tensor:
        self._rows += len(rows)
        self.mean += (rows.detach() - self.mean).sum(dim=0) / self._rows
        departures = rows.detach() - self.mean
        rows.requires_grad_().register_hook(lambda gradient: self._weigh(gradient * departures))
        return self.layer(rows)

    def _weigh(self, effects: Tensor) -> None:
        for run in effects.split(RUN):
            self.worth += run.sum(dim=0).view(-1, self._width).sum(dim=1) ** 2


class _Metered(Trainee):
    def __init__(self, folder: Path, rank: int, start: Adapter) -> None:
        self.meters: dict[str, dict[str, _Meter]] = {role: {} for role in KINDS}
        super().__init__(folder, rank, start)

    def _adapted(self, name: str, weight: Tensor, bias: Tensor) -> Linear:
        layer, (depth, role) = super()._adapted(name, weight, bias), name.split(".")
        if role in KINDS:
            layer = self.meters[role][depth] = _Meter(layer, weight.shape[1], KINDS[role].width)
        return layer


def pruned(folder: Path, rank: int, start: Adapter, examples: Sequence[Example]) -> Adapter:
    """The adapter without the parts that are worth least on these examples. It then needs more training."""
    trainee = _Metered(folder, rank, start)
    for batch in batches_of(trainee.encode(examples[:SAMPLE])):
        torch.stack(list(map(loss_of, batch, trainee(batch)))).sum().backward()
    trainee.meters["narrow"].popitem()  # The last layer's neurons see only a token for each statement.
    adapter = {name: weight.detach() for name, weight in trainee.adapter.items()}
    for role, kind in KINDS.items():
        bar = torch.cat([meter.worth for meter in trainee.meters[role].values()]).quantile(1 - kind.kept)
        for depth, meter in trainee.meters[role].items():
            name, kept = f"{depth}.{role}", _best(meter.worth, bar, kind)
            with torch.no_grad():
                lost, nothing = meter.layer(torch.stack([meter.mean * ~kept, torch.zeros(len(kept))]))
            adapter |= {f"{name}.kept": kept.float(), f"{name}.shift": lost - nothing}
            if f"{name}.down" in adapter:
                up = adapter[f"{depth}.{kind.source}.up"]
                adapter[f"{depth}.{kind.source}.up"] = up[:, kept.repeat(up.shape[1] // len(kept))]
                adapter[f"{name}.down"] = adapter[f"{name}.down"][kept]
    return adapter


def _best(worth: Tensor, bar: Tensor, kind: Kind) -> Tensor:
    """Whether each input is kept. They come to whole blocks, which int8 needs."""
    inputs = max(kind.least, round(int((worth > bar).sum()) * kind.width / BLOCK) * BLOCK)
    kept = torch.zeros(len(worth), dtype=torch.bool)
    kept[worth.topk(inputs // kind.width).indices] = True
    return kept.repeat_interleave(kind.width)
