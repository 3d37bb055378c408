"""The judge's trained adapters. They fit one base model, which is known by its weights and not by its name."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open

FOLDER = Path(__file__).parent


class Adapter(NamedTuple):
    path: Path
    digest: str
    fits: str
    """The fingerprint of its base model."""


@cache
def adapter_at(path: Path) -> Adapter:
    with safe_open(path, "numpy") as weights:
        return Adapter(path, _digest(path.read_bytes()), weights.metadata()["fits"])


def adapter_for(model_folder: Path, name: str) -> Adapter | None:
    """`name` is a language, for its key points, or "moves". None if the model is not the adapter's base."""
    adapter = adapter_at(FOLDER / f"{name}.safetensors")
    return adapter if adapter.fits == fingerprint(model_folder) else None


def fingerprint(model_folder: Path) -> str:
    """A digest of the model's classifier, which no two trainings share. Empty if it has none that can be read."""
    try:
        with safe_open(model_folder / "model.safetensors", "numpy") as weights:
            return _digest(weights.get_tensor("classifier.weight").tobytes())
    except (OSError, SafetensorError, TypeError):  # numpy has no bfloat16, hence the TypeError.
        return ""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
