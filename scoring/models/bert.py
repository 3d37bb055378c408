"""BERT's [CLS] vector for a text of any length (Takeuchi et al. 2021, section 3.6)."""

import numpy as np
import torch

from scoring.models.loading import Loaded
from scoring.text import normalise, sentences
from scoring.types import ResourceError


def chunks(bert: Loaded, text: str) -> list[list[int]]:
    """A text's token ids, in inputs that fit the model and end with a sentence, unless one sentence is too long."""
    if bert.tokenizer.cls_token_id is None or bert.tokenizer.sep_token_id is None:
        raise ResourceError(f"The model in {bert.tokenizer.name_or_path} is no BERT: it has no [CLS] token.")
    room = bert.max_tokens - 2
    pieces: list[list[int]] = [[]]
    for sentence in sentences(normalise(text)):
        ids = bert.tokenizer.encode(sentence, add_special_tokens=False, split_special_tokens=True)
        for start in range(0, len(ids), room):
            part = ids[start : start + room]
            if len(pieces[-1]) + len(part) > room:
                pieces.append([])
            pieces[-1] += part
    return [[bert.tokenizer.cls_token_id, *piece, bert.tokenizer.sep_token_id] for piece in pieces]


@torch.inference_mode()
def cls_vectors(bert: Loaded, text: str) -> np.ndarray:
    """Equation 20, the mean of [CLS] over the chunks: a row for each layer, from the lowest to the top."""
    per_chunk = []
    for ids in chunks(bert, text):  # One at a time: padding would let a text's vector depend on its neighbours.
        output = bert.network(torch.tensor([ids], device=bert.network.device), output_hidden_states=True)
        per_chunk.append(torch.stack([layer[0, 0] for layer in output.hidden_states[1:]]))
    return torch.stack(per_chunk).mean(dim=0).cpu().numpy()
