"""The judge's trained adapters. Each fits one base model, which is known by its weights and not by its name."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open

FOLDER = Path(__file__).parent


class Adapter(NamedTuple):
    path: Path
    digest: str

    @classmethod
    def at(cls, path: Path) -> "Adapter":
        return cls(path, _digest(path.read_bytes()))


def adapter_for(model_folder: Path, task: str) -> Adapter | None:
    """The one trained for the task ("points" or "moves"), else the one for key points, if the model has any."""
    by_task = _adapters().get(fingerprint(model_folder), {})
    return by_task.get(task) or by_task.get("points")


def fingerprint(model_folder: Path) -> str:
    """A digest of the model's classifier, which no two trainings share. Empty if it has none that can be read."""
    try:
        with safe_open(model_folder / "model.safetensors", "numpy") as weights:
            return _digest(weights.get_tensor("classifier.weight").tobytes())
    except (OSError, SafetensorError, TypeError):  # numpy has no bfloat16, hence the TypeError.
        return ""


@cache
def _adapters() -> dict[str, dict[str, Adapter]]:
    found: dict[str, dict[str, Adapter]] = {}
    for path in FOLDER.glob("*.safetensors"):
        with safe_open(path, "numpy") as weights:
            facts = weights.metadata()
        found.setdefault(facts["fits"], {})[facts["task"]] = Adapter.at(path)
    return found


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
