"""The demo's data folder. Its lectures and essays are model-written, and its marks model-labelled."""

import json
from importlib.resources import files
from typing import Any

Line = dict[str, Any]


def demo_lines(name: str) -> list[Line]:
    """The "prompts" or the "answers". Reading them needs no Django."""
    return [json.loads(line) for line in files(__name__).joinpath(f"{name}.jsonl").read_bytes().splitlines()]
