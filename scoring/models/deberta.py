"""A DeBERTa-v3 classifier's forward pass, arranged for a CPU.

It computes what transformers computes (He et al. 2021, equation 4), with less work: nothing is padded, the
relative positions are projected once and not for every batch, only the distances that occur are multiplied,
and the last layer finishes only the first token, which is all that the classifier reads.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from scoring.models.linear import BLOCK, PRECISIONS, Linear

LONGEST = 512
ROW_STEP = 16


def supports(config: Any) -> bool:
    """Whether a model is laid out as the published DeBERTa-v3 models are."""
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and sorted(config.pos_att_type) == ["c2p", "p2c"]
        and not (config.position_biased_input or config.type_vocab_size or getattr(config, "conv_kernel_size", 0))
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and config.hidden_size % BLOCK == config.intermediate_size % BLOCK == 0
    )


class Deberta:
    """Takes over the weights of a `DebertaV2ForSequenceClassification`, which cannot be used afterwards."""

    @torch.no_grad()
    def __init__(self, network: Any, precision: str) -> None:
        embeddings, encoder = network.deberta.embeddings, network.deberta.encoder
        # The vocabulary is most of the model, and is only looked up, so it stays as it was stored.
        self.words = embeddings.word_embeddings.weight
        self.norm = embeddings.LayerNorm.float()
        self.pooler, self.classifier = network.pooler.float(), network.classifier.float()
        layers, encoder.layer = list(encoder.layer), None
        buckets = encoder.float().get_rel_pos(torch.empty(1, LONGEST, 1))[0]
        by_distance = torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + encoder.position_buckets
        positions = encoder.get_rel_embedding()[by_distance.clamp(0, 2 * encoder.position_buckets - 1)]
        self.layers = [_Layer(layers.pop(0).float(), positions, PRECISIONS[precision]) for _ in range(len(layers))]

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """The logits for each sequence of token ids, and the vector that they were read from."""
        tokens = [token for sequence in sequences for token in sequence]
        # oneDNN keeps a kernel for every shape that it meets, so a filler sequence makes the shapes few.
        filler = ROW_STEP - len(tokens) % ROW_STEP
        lengths = [*map(len, sequences), filler]
        states = self.norm(self.words[torch.tensor(tokens + [0] * filler)].float())
        for layer in self.layers[:-1]:
            states = layer.finish(states, layer.attend(states, lengths))
        last, firsts = self.layers[-1], torch.tensor([0, *lengths[:-2]]).cumsum(0)
        states = last.finish(states[firsts], last.attend(states, lengths)[firsts])
        # Row by row, because the order of a float product's sums changes with the number of rows.
        return torch.cat([self.classifier(self.pooler(state[None, None])) for state in states]), states


class _Layer:
    def __init__(self, layer: Any, positions: Tensor, linear: Callable[[Tensor, Tensor], Linear]) -> None:
        attention = layer.attention.self
        query, key, value = attention.query_proj, attention.key_proj, attention.value_proj
        self.heads = attention.num_attention_heads
        scale = (3 * attention.attention_head_size) ** -0.5
        self.position_keys = self._by_head(key(positions).flip(0))
        self.position_queries = self._by_head(query(positions) * scale)
        self.project = linear(
            torch.cat([query.weight * scale, key.weight, value.weight]),
            torch.cat([query.bias * scale, key.bias, value.bias]),
        )
        self.merge, self.widen, self.narrow = (
            linear(part.dense.weight, part.dense.bias)
            for part in (layer.attention.output, layer.intermediate, layer.output)
        )
        self.activation = layer.intermediate.intermediate_act_fn
        self.attention_norm, self.output_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.view(len(rows), self.heads, -1).permute(1, 2, 0).contiguous()

    def attend(self, states: Tensor, lengths: list[int]) -> Tensor:
        return torch.cat([self._attend_within(sequence) for sequence in self.project(states).split(lengths)])

    def _attend_within(self, projected: Tensor) -> Tensor:
        length = len(projected)
        queries, keys, values = projected.view(length, 3, self.heads, -1).permute(1, 2, 0, 3)
        distances = slice(LONGEST - length, LONGEST + length - 1)
        to_positions = _by_token(queries @ self.position_keys[..., distances])
        from_positions = _by_token(keys @ self.position_queries[..., distances]).mT
        scores = (to_positions + from_positions).baddbmm_(queries, keys.mT)
        return (scores.softmax(dim=-1) @ values).transpose(0, 1).reshape(length, -1)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.attention_norm(self.merge(attended).add_(states))
        return self.output_norm(self.narrow(self.activation(self.widen(states))).add_(states))


def _by_token(by_distance: Tensor) -> Tensor:
    """Shift each row by one more than the last, so that a column is a token and no longer a distance."""
    heads, length, width = by_distance.shape
    return by_distance.as_strided((heads, length, length), (length * width, width - 1, 1), length - 1)
