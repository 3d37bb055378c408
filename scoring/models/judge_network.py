"""The judge's network: an entailment model, an adapter that changes it a little, and two small heads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from scoring.models.deberta import Case, Deberta, MakeLinear

Adapter = Mapping[str, Tensor]
"""`NAME.down` and `NAME.up` for each adapted layer, whose product is added to its weight; and the heads' weights."""


class Output(NamedTuple):
    """Each has a row for each statement."""

    verdicts: Tensor
    """Logits, in the order of `Coverage`."""
    pointers: Tensor
    """For each of the answer's tokens, the logit that it is where the statement is decided."""
    states: Tensor
    """The vector that the verdict was read from."""


class JudgeNetwork:
    def __init__(self, base: Any, adapter: Adapter, make_linear: MakeLinear) -> None:
        """`base` is a transformers `DebertaV2ForSequenceClassification`, which cannot be used afterwards."""
        self._body, self._pooler, self._adapter = Deberta(base.deberta, make_linear), base.pooler.float(), adapter

    def __call__(self, cases: Sequence[Case]) -> list[Output]:
        adapter, outputs = self._adapter, []
        for answer, statements in self._body(cases):
            pooled = self._pooler(statements[:, None])
            verdicts = torch.nn.functional.linear(pooled, adapter["verdicts.weight"], adapter["verdicts.bias"])
            pointers = (statements @ adapter["pointer.query"]) @ (answer @ adapter["pointer.key"]).T
            outputs.append(Output(verdicts.float(), pointers.float(), statements))
        return outputs
