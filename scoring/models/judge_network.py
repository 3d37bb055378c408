"""The judge's network: an entailment model, an adapter that changes it a little, and two small heads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from scoring.models.deberta import Case, Deberta, MakeLinear

Adapter = Mapping[str, Tensor]
"""The heads' weights, and these for a layer NAME:

- `NAME.down` and `NAME.up`, whose product is added to its weight.
- `NAME.kept`, with a 0 for each input that the judge does without, and `NAME.shift`, what those add on average.
"""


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
        prune(base, adapter)
        self._body, self._pooler, self._adapter = Deberta(base.deberta, make_linear), base.pooler.float(), adapter

    def __call__(self, cases: Sequence[Case]) -> list[Output]:
        adapter, outputs = self._adapter, []
        for answer, statements in self._body(cases):
            pooled = self._pooler(statements[:, None])
            verdicts = torch.nn.functional.linear(pooled, adapter["verdicts.weight"], adapter["verdicts.bias"])
            pointers = (statements @ adapter["pointer.query"]) @ (answer @ adapter["pointer.key"]).T
            outputs.append(Output(verdicts.float(), pointers.float(), statements))
        return outputs


def prune(base: Any, adapter: Adapter) -> None:
    """Cut out the attention heads and the neurons that the adapter does without."""
    for depth, layer in enumerate(base.deberta.encoder.layer):
        attention = layer.attention.self
        parts = {
            f"{depth}.merge": (layer.attention.output, attention.query_proj, attention.key_proj, attention.value_proj),
            f"{depth}.narrow": (layer.output, layer.intermediate.dense),
        }
        for name, (output, *sources) in parts.items():
            if f"{name}.kept" not in adapter:
                continue
            kept, dense = adapter[f"{name}.kept"].bool(), output.dense
            dense.weight.data, dense.bias.data = dense.weight[:, kept], dense.bias + adapter[f"{name}.shift"].float()
            for source in sources:
                source.weight.data, source.bias.data = source.weight[kept], source.bias[kept]
        attention.num_attention_heads = len(attention.query_proj.weight) // attention.attention_head_size
