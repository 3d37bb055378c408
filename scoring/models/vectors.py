"""Word vectors: reading and training them in word2vec's format, and borrowing an encoder's own."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from scoring.models.loading import Loaded
from scoring.models.research import import_gensim
from scoring.types import ResourceError

# Training on one thread is repeatable, but would take days on a whole Wikipedia.
WORDS_FOR_ONE_THREAD = 10_000_000


def read_vectors(path: Path | str) -> Any:
    """gensim's `KeyedVectors` from a file, perhaps compressed. It is binary if its name has .bin, and else text."""
    path = Path(path).expanduser().resolve()
    if not path.is_file():
        raise ResourceError(f"The vector file {path} does not exist.")
    return _remembered(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _remembered(path: Path, modified: int) -> Any:
    models = import_gensim().models
    try:
        return models.KeyedVectors.load_word2vec_format(str(path), binary=".bin" in map(str.lower, path.suffixes))
    except (OSError, ValueError, EOFError) as error:
        raise ResourceError(
            f"{path} is not in word2vec format: text, or binary with .bin in its name, "
            "and a first line that gives the numbers of words and dimensions."
        ) from error


def train_vectors(documents: Iterable[Sequence[str]], words: int, fewest_uses: int, epochs: int, path: Path) -> None:
    """Skip-gram in 300 dimensions, as the paper's nwjc2vec. `documents` is read once, and again for each epoch."""
    model = import_gensim().models.Word2Vec(
        documents,
        vector_size=300,
        sg=1,
        min_count=fewest_uses,
        max_vocab_size=2_000_000,
        max_final_vocab=200_000,
        epochs=epochs,
        workers=1 if words <= WORDS_FOR_ONE_THREAD else os.cpu_count() or 1,
        seed=0,
    )
    model.wv.save_word2vec_format(str(path), binary=True)


def mean_token_embedding(encoder: Loaded, text: str) -> np.ndarray:
    """The mean of the vectors that the encoder looks up for a text's tokens, before any of its layers."""
    table = encoder.network.get_input_embeddings().weight.detach()
    tokens = [token for token in encoder.tokenizer.tokenize(text) if token != encoder.tokenizer.unk_token]
    ids, counts = np.unique(encoder.tokenizer.convert_tokens_to_ids(tokens), return_counts=True)
    return counts / max(len(tokens), 1) @ table[ids.tolist()].float().cpu().numpy()
