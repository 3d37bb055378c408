"""A DeBERTa-v3 forward pass that reads an answer once, for any number of statements.

Each statement is laid after the answer, as a hypothesis follows its premise, and sees only the answer and itself.
The answer sees them all. With one statement, that is exactly what transformers computes for the pair (He et al. 2021,
equation 4). The judge is trained through this same pass.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from scoring.models.linear import Linear

LONGEST = 512
"""In tokens: an answer and any one statement together."""
STEP = 16
"""oneDNN keeps a kernel for every shape that it meets, so sizes are rounded up to a multiple of this."""

MakeLinear = Callable[[str, Tensor, Tensor], Linear]
"""Given a layer's name, weight and bias. This is where an adapter and a precision come in."""


class Case(NamedTuple):
    """Token ids, each text with its own opening and closing token."""

    answer: Sequence[int]
    statements: Sequence[Sequence[int]]

    @property
    def size(self) -> int:
        return len(self.answer) + sum(map(len, self.statements))


class States(NamedTuple):
    answer: Tensor
    """A row for each token."""
    statements: Tensor
    """A row for each statement."""


class Deberta:
    """Takes over the weights of a transformers `DebertaV2Model`, which cannot be used afterwards."""

    @torch.no_grad()
    def __init__(self, network: Any, make_linear: MakeLinear) -> None:
        embeddings, encoder = network.embeddings, network.encoder
        # The vocabulary is most of the model, and is only looked up, so it stays as it was stored.
        self.words = embeddings.word_embeddings.weight
        self.norm = embeddings.LayerNorm.float()
        layers, encoder.layer = list(encoder.layer), None
        buckets = encoder.float().get_rel_pos(torch.empty(1, LONGEST, 1))[0] + encoder.position_buckets
        self.buckets = buckets.clamp(0, 2 * encoder.position_buckets - 1).to(self.words.device)
        positions = encoder.get_rel_embedding()
        self.layers = [
            _Layer(str(depth), layers.pop(0).float(), positions, make_linear) for depth in range(len(layers))
        ]

    def __call__(self, cases: Sequence[Case]) -> list[States]:
        layouts = [_lay_out(case, self.buckets) for case in cases]
        sizes = [len(layout.tokens) for layout in layouts]
        states = self.norm(self.words[torch.cat([layout.tokens for layout in layouts])].float())
        for layer in self.layers[:-1]:
            states = layer.finish(states, layer.attend(states, layouts))
        # Only each statement's first token is read from the last layer, so no other is finished.
        last, found = self.layers[-1], []
        attended = last.attend(states, layouts).split(sizes)
        for case, layout, before, after in zip(cases, layouts, states.split(sizes), attended, strict=True):
            found.append(States(before[: len(case.answer)], last.finish(before[layout.firsts], after[layout.firsts])))
        return found


class _Layout(NamedTuple):
    tokens: Tensor
    firsts: Tensor
    """Where each statement begins."""
    hidden: Tensor
    """For each pair of tokens, minus infinity if the first may not see the second, and else 0."""
    window: slice
    """The buckets of distance that occur."""
    buckets: Tensor
    """For each pair of tokens, the bucket of their distance, counted from the window's start."""


def _lay_out(case: Case, buckets: Tensor) -> _Layout:
    length = len(case.answer)
    tokens, places, parts, firsts = list(case.answer), list(range(length)), [0] * length, []
    for part, statement in enumerate(case.statements, 1):
        firsts.append(len(tokens))
        tokens += statement
        # Its opening token stands where the answer's does, as in the pairs that the base model was trained on.
        places += [0, *range(length, length + len(statement) - 1)]
        parts += [part] * len(statement)
    filler = -len(tokens) % STEP
    ids, place, part_of = buckets.new_tensor([tokens + [0] * filler, places + [0] * filler, parts + [-1] * filler])
    sees = part_of[:, None] == part_of
    sees[:, 1:length] = sees[:length, length : len(tokens)] = True
    sees[:length, firsts] = False
    own = buckets[place[:, None], place]
    start, stop = int(own.min()) // STEP * STEP, (int(own.max()) // STEP + 1) * STEP
    return _Layout(ids, buckets.new_tensor(firsts), sees.float().log(), slice(start, stop), own - start)


class _Layer:
    def __init__(self, name: str, layer: Any, positions: Tensor, make_linear: MakeLinear) -> None:
        attention = layer.attention.self
        query, key, value = attention.query_proj, attention.key_proj, attention.value_proj
        self.heads = attention.num_attention_heads
        self.scale = (3 * attention.attention_head_size) ** -0.5
        self.position_keys = self._by_head(key(positions))
        self.position_queries = self._by_head(query(positions) * self.scale)
        self.project = make_linear(
            f"{name}.project",
            torch.cat([query.weight, key.weight, value.weight]),
            torch.cat([query.bias, key.bias, value.bias]),
        )
        self.merge, self.widen, self.narrow = (
            make_linear(f"{name}.{role}", part.dense.weight, part.dense.bias)
            for role, part in {
                "merge": layer.attention.output,
                "widen": layer.intermediate,
                "narrow": layer.output,
            }.items()
        )
        self.activation = layer.intermediate.intermediate_act_fn
        self.attention_norm, self.output_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.view(len(rows), self.heads, -1).permute(1, 2, 0).contiguous()

    def attend(self, states: Tensor, layouts: Sequence[_Layout]) -> Tensor:
        projected = self.project(states).split([len(layout.tokens) for layout in layouts])
        return torch.cat([self._attend_within(*each) for each in zip(projected, layouts, strict=True)])

    def _attend_within(self, projected: Tensor, layout: _Layout) -> Tensor:
        length = len(projected)
        queries, keys, values = projected.view(length, 3, self.heads, -1).permute(1, 2, 0, 3)
        queries, buckets = queries * self.scale, layout.buckets.expand(self.heads, -1, -1)
        to_positions = (queries @ self.position_keys[..., layout.window]).gather(2, buckets)
        from_positions = (keys @ self.position_queries[..., layout.window]).gather(2, buckets.mT).mT
        scores = torch.baddbmm((to_positions + from_positions).add_(layout.hidden), queries, keys.mT)
        return (scores.softmax(dim=-1) @ values).transpose(0, 1).reshape(length, -1)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.attention_norm(self.merge(attended) + states)
        return self.output_norm(self.narrow(self.activation(self.widen(states))) + states)
