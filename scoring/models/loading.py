"""Find a transformer model on disk, or download it, and load it."""

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path
from typing import Any

from scoring.models.downloading import HubFile, describe, download
from scoring.types import Progress, ResourceError

# The hub's client reads these once, when it is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
# By default torch's idle threads spin, which makes a model many times slower as soon as anything else needs a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
# In the order of download: the weights come last, so that an interrupted download never looks complete.
WANTED = (
    "config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    *VOCABULARIES,
    "model-*.safetensors",
    *WEIGHTS,
)

# The adapters and `auto`'s weights are fitted to these very files.
REVISIONS = {
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}

_loading, _tokenizing = threading.Lock(), threading.Lock()


@dataclass(frozen=True)
class Loaded:
    tokenizer: Any
    network: Any
    """In evaluation mode, on `network.device`."""

    @property
    def max_tokens(self) -> int:
        """The longest input that the model takes, special tokens included."""
        return min(self.tokenizer.model_max_length, getattr(self.network.config, "max_position_embeddings", 512), 512)

    def tokenize(self, *texts: Any, **settings: Any) -> Any:
        """Threads may share a network, but must take turns with a tokenizer."""
        with _tokenizing:
            return self.tokenizer(*texts, truncation=True, **{"max_length": self.max_tokens} | settings)


def load(model: Path | str, progress: Progress, kind: str = "AutoModel") -> Loaded:
    """A model by hub name or folder, as the transformers class `kind`. The last few used stay in memory."""
    with _loading:
        return _remembered(locate(model, progress), kind)


def read(folder: Path, kind: str, **settings: Any) -> Loaded:
    """A fresh copy of the model in a folder, on the GPU if there is one."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        network, report = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **safely, **{"dtype": torch.float32} | settings
        )
        network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
    except Exception as error:  # Each file format and each device fails in its own way.
        raise ResourceError(f"The model in {folder} cannot be loaded: {_reason(error)}") from error
    # transformers fills missing weights with random numbers. Only the pooler, which nothing here reads, may lack them.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ResourceError(f"The model in {folder} is of the wrong kind: it has no weights for {missing[0]}.")
    return Loaded(tokenizer, network)


_remembered = lru_cache(maxsize=2)(read)


def identify(model: Path | str, progress: Progress) -> str:
    """A name for a model's outputs, which changes when its files do."""
    folder = locate(model, progress).resolve()
    files = [path for pattern in WANTED for path in sorted(folder.glob(pattern))]
    return repr([str(folder), *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)])


def locate(model: Path | str, progress: Progress) -> Path:
    """The folder that holds a model. The network is used only for a hub name that is not yet on disk."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if lacking := _lacking(folder):
            raise ResourceError(f"The folder {folder} holds no usable model: it lacks {lacking}.")
        return folder
    if isinstance(model, Path) or not _is_hub_name(model):
        raise ResourceError(f"The model folder {folder} does not exist.")

    fetch([model], progress)
    if found := _cached(model):
        return found
    raise ResourceError(f"The model {model} was downloaded, but is not in the cache.")


def fetch(models: Iterable[Path | str | None], progress: Progress) -> None:
    """Download those that are hub names and not yet on disk, as one job, so that its progress only goes forward."""
    names = [each for each in models if isinstance(each, str) and not Path(each).expanduser().is_dir()]
    if not (missing := [name for name in dict.fromkeys(names) if _is_hub_name(name) and not _cached(name)]):
        return
    try:
        download([file for name in missing for file in _files_of(name)], progress)
    except ResourceError:
        raise
    except Exception as error:  # The hub's client lets through the errors of its HTTP library.
        raise ResourceError(f"The model {' or '.join(missing)} cannot be downloaded: {_reason(error)}") from error


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, "config.json", revision=REVISIONS.get(model))
    return Path(config).parent if isinstance(config, str) and not _lacking(Path(config).parent) else None


def _is_hub_name(name: str) -> bool:
    from huggingface_hub.utils import validate_repo_id

    try:
        validate_repo_id(name)
    except ValueError:
        return False
    return True


def _lacking(folder: Path) -> str | None:
    return _lacking_among([path.name for path in folder.iterdir() if path.is_file()])


def _lacking_among(names: list[str]) -> str | None:
    needs = {"config.json": ("config.json",), "a tokenizer": VOCABULARIES, "weights in safetensors form": WEIGHTS}
    for need, patterns in needs.items():
        if not any(fnmatch(name, pattern) for name in names for pattern in patterns):
            return need
    return None


def _files_of(model: str) -> list[HubFile]:
    from huggingface_hub import HfApi

    revision = REVISIONS.get(model)
    files = HfApi().model_info(model, revision=revision, timeout=30).siblings
    offered = [file.rfilename for file in files if "/" not in file.rfilename]
    if lacking := _lacking_among(offered):
        raise ResourceError(f"The model {model} cannot be used: it lacks {lacking}.")
    return describe(model, revision, [name for pattern in WANTED for name in offered if fnmatch(name, pattern)])


def _reason(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
