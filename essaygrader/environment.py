"""The settings that the command line needs too, read without starting Django."""

import os
from pathlib import Path

from platformdirs import user_data_path

from scoring.types import Options


def data_folder() -> Path:
    """Where all state lives. It is created on first use, readable only by its owner."""
    folder = Path(os.environ.get("ESSAYGRADER_DATA") or user_data_path("essaygrader", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache_folder(name: str) -> Path:
    return data_folder() / "cache" / name


def scoring_options(cache_name: str = "cli") -> Options:
    """The resources that ESSAYGRADER_DICTIONARY, _CORPUS, _VECTORS, _ENCODER, _ENTAILMENT and _BERT name."""

    def resource(name: str) -> str | None:
        value = os.environ.get(f"ESSAYGRADER_{name.upper()}") or getattr(Options, name)
        return None if str(value).lower() in ("none", "off") else value

    return Options(
        dictionary=resource("dictionary") or Options.dictionary,
        corpus=resource("corpus"),
        vectors=resource("vectors"),
        encoder=resource("encoder"),
        entailment=resource("entailment"),
        bert=resource("bert"),
        cache=cache_folder(cache_name),
    )
