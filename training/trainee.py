"""The judge while it is trained: a frozen base model, an adapter that can change, and what it is scored on."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from scoring.models import linear
from scoring.models.deberta import Case
from scoring.models.judge import VERDICTS
from scoring.models.judge_network import Adapter, JudgeNetwork, Output
from scoring.models.loading import read
from scoring.models.readers import STATEMENT_TOKENS, Stretch, in_batches, statement_tokens, stretches_of
from scoring.text.splitting import sentence_spans
from training.examples import Example

POINTER_RANK = 48
FROZEN_LAYERS = 2
"""The lowest layers get no adapter, which shortens the backward pass."""
POINTING, SCORING = 0.3, 3.0
"""How much the deciding sentence, and an answer's score, count beside one tick."""
CREDIT = torch.tensor([1.0, 0.5, 0.0, 0.0])


class Encoded(NamedTuple):
    example: Example
    stretch: Stretch
    cases: list[Case]

    @property
    def size(self) -> int:
        return sum(case.size for case in self.cases)

    def deciding_sentences(self, decided_at: Sequence[int]) -> list[int]:
        starts = [start for start, _ in sentence_spans(self.example.answer)]
        return [bisect_left(starts, end) - 1 for end in decided_at]


class _Frozen(torch.autograd.Function):
    """A layer whose weight stays as it is, so that both passes can run in int8, which autograd cannot follow."""

    @staticmethod
    def forward(context: Any, rows: Tensor, forward: linear.Linear, backward: linear.Linear) -> Tensor:
        context.transposed = backward
        return forward(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradient), None, None


class Trainee:
    def __init__(self, folder: Path, rank: int, start: Adapter) -> None:
        """Where the adapter to start from has a lower rank, or is empty, the rest is left to be learnt."""
        self._rank = rank
        self._loaded = read(folder, "AutoModelForSequenceClassification", dtype="auto")
        base = self._loaded.network.requires_grad_(False).cpu()
        width, columns = base.config.hidden_size, base.config.label2id
        # The verdicts begin as entailment, something between it and neutral, neutral, and contradiction.
        starts = torch.zeros(len(VERDICTS), 3)
        starts[[0, 2, 3], [columns["entailment"], columns["neutral"], columns["contradiction"]]] = 1
        starts[1] = 0.4 * (starts[0] + starts[2])
        self.adapter = {
            "verdicts.weight": 0.5 * starts @ base.classifier.weight.float(),
            "verdicts.bias": torch.zeros(len(VERDICTS)),
            "pointer.query": torch.randn(width, POINTER_RANK) / width,
            "pointer.key": torch.randn(width, POINTER_RANK) / width,
        }
        cuts = {name: weight for name, weight in start.items() if name.endswith((".kept", ".shift"))}
        self.adapter |= cuts
        self._network = JudgeNetwork(base, self.adapter, self._adapted)
        for name, weight in start.items():
            self.adapter[name][tuple(map(slice, weight.shape))] = weight.detach()
        self.weights = [weight.requires_grad_() for name, weight in self.adapter.items() if name not in cuts]

    def _adapted(self, name: str, weight: Tensor, bias: Tensor) -> linear.Linear:
        lowered = linear.PRECISIONS[linear.fastest_precision()]
        outputs, inputs = weight.shape
        forward, backward = lowered(weight, bias), lowered(weight.T, torch.zeros(inputs))
        if int(name.split(".")[0]) < FROZEN_LAYERS:
            return lambda rows: _Frozen.apply(rows, forward, backward)
        down = self.adapter[f"{name}.down"] = torch.randn(inputs, self._rank) / inputs**0.5
        up = self.adapter[f"{name}.up"] = torch.zeros(self._rank, outputs)
        return lambda rows: torch.addmm(_Frozen.apply(rows, forward, backward), rows @ down, up)

    def encode(self, examples: Sequence[Example]) -> list[Encoded]:
        """An answer of several stretches is left out, because its labels are true of none of them alone."""
        encoded = []
        for example in examples:
            stretch, *further = stretches_of(example.answer, self._loaded)
            groups = in_batches(statement_tokens(example.statements, self._loaded), len, STATEMENT_TOKENS)
            if not further:
                encoded.append(Encoded(example, stretch, [Case(stretch.tokens, group) for group in groups]))
        return encoded

    def __call__(self, batch: Sequence[Encoded]) -> list[Output]:
        outputs = iter(self._network([case for each in batch for case in each.cases]))
        return [Output(*map(torch.cat, zip(*islice(outputs, len(each.cases)), strict=True))) for each in batch]


def loss_of(encoded: Encoded, output: Output) -> Tensor:
    example, losses = encoded.example, []
    for tick, verdicts, pointers in zip(example.ticks, output.verdicts, output.pointers, strict=False):
        losses.append(-verdicts.log_softmax(dim=0)[VERDICTS.index(tick.verdict)])
        if sentences := encoded.deciding_sentences(tick.decided_at):
            is_deciding = torch.isin(torch.tensor(encoded.stretch.sentence_of), torch.tensor(sentences))
            losses.append(-POINTING * pointers.log_softmax(dim=0)[is_deciding].logsumexp(dim=0).clamp(min=-20))
    if example.model_answers:
        credits = output.verdicts[len(example.ticks) :].softmax(dim=1) @ CREDIT
        by_model = credits.split([len(model) for model in example.model_answers])
        best = torch.stack([each.mean() for each in by_model]).max().clamp(1e-4, 1 - 1e-4)
        share = best**example.strictness
        losses.append(SCORING * torch.nn.functional.binary_cross_entropy(share, torch.tensor(example.share)))
    return torch.stack(losses).sum()
