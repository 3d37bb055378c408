"""Whether a premise entails a hypothesis, or contradicts it, from a natural language inference model."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.models.cache import remembered
from scoring.models.loading import identify, locate, read
from scoring.types import InputError, Progress, ResourceError

DEFAULTS = {
    "ja": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "en": "cross-encoder/nli-deberta-v3-xsmall",
}
# How many tokens share a pass. Integer sums are exact, so only there is a pair's result the same in any batch.
BATCH_TOKENS = {"int8": 512, "bfloat16": 0, "float32": 0}

Pair = tuple[str, str]

_loading = threading.Lock()


class Verdict(NamedTuple):
    entailment: float
    """A log probability, as is `contradiction`."""
    contradiction: float
    state: np.ndarray
    """The vector that the model read them from."""


class Judge:
    """Downloads its model at once, but loads it only for a pair that it has not seen."""

    def __init__(self, model: Path | str, precision: str | None, cache: Path | str | None, progress: Progress) -> None:
        if precision is not None and precision not in BATCH_TOKENS:
            raise InputError(f"Unknown precision {precision!r}. Choose from: {', '.join(BATCH_TOKENS)}.")
        self._folder, self._precision, self._cache = locate(model, progress), precision, cache
        self.source = f"entailment {identify(self._folder, progress)} {precision}"

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        arrays = remembered(self.source, pairs, self._compute, self._cache)
        return [Verdict(float(array[0]), float(array[1]), array[2:]) for array in arrays]

    def _compute(self, pairs: list[Pair]) -> list[np.ndarray]:
        with _loading:
            classifier = _classifier(self.source, self._folder, self._precision)
        return list(classifier.classify(pairs))


class _Classifier:
    def __init__(self, folder: Path, precision: str | None) -> None:
        from scoring.models import deberta, linear

        loaded = read(folder, "AutoModelForSequenceClassification", dtype="auto")
        self.tokenize, network = loaded.tokenize, loaded.network
        self.columns = _columns(network.config.id2label, folder)
        if network.device.type == "cpu" and deberta.supports(network.config):
            precision = precision or linear.fastest_precision()
            self.fast: deberta.Deberta | None = deberta.Deberta(network, precision)
            self.batch_tokens = BATCH_TOKENS[precision]
        else:
            self.fast, self.network, self.batch_tokens = None, network.float(), 0

    def classify(self, pairs: list[Pair]) -> Iterator[np.ndarray]:
        import torch

        for batch in self._batches(pairs):
            logits, states = self.fast([pair["input_ids"] for pair in batch]) if self.fast else self._plain(*batch)
            yield from torch.cat([logits.log_softmax(dim=1)[:, self.columns], states], dim=1).cpu().numpy()

    def _batches(self, pairs: list[Pair]) -> Iterator[list[Any]]:
        batch: list[Any] = []
        tokens = 0
        for pair in pairs:
            encoded = self.tokenize(*pair)
            if batch and tokens + len(encoded["input_ids"]) > self.batch_tokens:
                yield batch
                batch, tokens = [], 0
            batch.append(encoded)
            tokens += len(encoded["input_ids"])
        yield batch

    def _plain(self, encoded: Any) -> tuple[Any, Any]:
        import torch

        inputs = {name: torch.tensor([ids], device=self.network.device) for name, ids in encoded.items()}
        with torch.inference_mode():
            output = self.network(**inputs, output_hidden_states=True)
        # A model with a decoder has no one vector for the pair.
        return output.logits, output.hidden_states[-1][:, 0] if "hidden_states" in output else output.logits


@lru_cache(maxsize=len(DEFAULTS))
def _classifier(source: str, folder: Path, precision: str | None) -> _Classifier:
    """`source` is here so that a model whose files have changed is read again."""
    return _Classifier(folder, precision)


def _columns(labels: dict[int, str], folder: Path) -> list[int]:
    """Where the model puts entailment, and contradiction or whatever it has in its place."""
    columns = {label.casefold(): column for column, label in labels.items()}
    against = columns.get("contradiction", columns.get("not_entailment"))
    if "entailment" not in columns or against is None:
        raise ResourceError(f"The model in {folder} is no entailment model: its labels are {', '.join(columns)}.")
    return [columns["entailment"], against]
