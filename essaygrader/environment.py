"""The settings that the command line needs too, read without starting Django."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from scoring.types import InputError, Options


def data_folder() -> Path:
    """Where all state lives. It is created on first use, readable only by its owner."""
    folder = Path(os.environ.get("ESSAYGRADER_DATA") or user_data_path("essaygrader", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache_folder(name: str) -> Path:
    return data_folder() / "cache" / name


def scoring_options(cache_name: str = "cli") -> Options:
    """The resources that ESSAYGRADER_DICTIONARY, _CORPUS, _VECTORS, _ENCODER, _ENTAILMENT, _BERT and _LLM_* name."""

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
        **_llm_settings(),
    )


def llm_options() -> Options | None:
    """How to reach the school's own language model, if one is set."""
    return Options(**settings) if (settings := _llm_settings()) else None


def _llm_settings() -> dict[str, Any]:
    url = os.environ.get("ESSAYGRADER_LLM_URL", "").strip()
    if url.lower() in ("", "none", "off"):
        return {}
    return {
        "llm_url": url,
        "llm_model": os.environ.get("ESSAYGRADER_LLM_MODEL", "").strip(),
        "llm_parallel": _count("ESSAYGRADER_LLM_PARALLEL") or Options.llm_parallel,
        "llm_timeout": _count("ESSAYGRADER_LLM_TIMEOUT") or Options.llm_timeout,
    }


def _count(name: str) -> int | None:
    value = os.environ.get(name, "").strip()
    if value and not (value.isdecimal() and int(value)):
        raise InputError(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value) if value else None
