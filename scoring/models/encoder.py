"""Sentence vectors, from a model that averages its token vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scoring.models.cache import remembered
from scoring.models.loading import identify, load
from scoring.types import Progress

DEFAULTS = {
    "ja": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "en": "sentence-transformers/all-MiniLM-L6-v2",
}
BATCH = 16


class Encoder:
    """Downloads its model at once, but loads it only for a text that it has not seen."""

    def __init__(self, model: Path | str, cache: Path | str | None, progress: Progress) -> None:
        self._model, self._cache, self._progress = model, cache, progress
        self.source = f"encoder {identify(model, progress)}"

    def encode(self, texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each text, given as its sentences, a row of unit length for each sentence."""
        arrays = remembered(self.source, texts, lambda new: list(map(self._compute, new)), self._cache)
        return [array.reshape(len(text), -1) for array, text in zip(arrays, texts, strict=True)]

    def _compute(self, sentences: Sequence[str]) -> np.ndarray:
        # A batch never mixes texts, so that a text's vectors are the same in any class.
        import torch

        loaded, vectors = load(self._model, self._progress), []
        with torch.inference_mode():
            for start in range(0, len(sentences), BATCH):
                batch = loaded.tokenize(list(sentences[start : start + BATCH]), padding=True, return_tensors="pt")
                batch = batch.to(loaded.network.device)
                states = loaded.network(**batch).last_hidden_state
                vectors.append((states * batch["attention_mask"][..., None]).sum(dim=1))
        return torch.nn.functional.normalize(torch.cat(vectors)).cpu().numpy()
