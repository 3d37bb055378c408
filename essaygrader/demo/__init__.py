"""The demo. Its lectures and essays are model-written, and its marks model-labelled."""

import json
from importlib.resources import files
from typing import Any

Line = dict[str, Any]


def demo_lines(name: str) -> list[Line]:
    """The "prompts" or the "answers" of this data folder, or of "schemes/". Reading them needs no Django."""
    return [json.loads(line) for line in files(__name__).joinpath(f"{name}.jsonl").read_bytes().splitlines()]


def demo_prompt(prompt_id: str, folder: str = "") -> tuple[Line, list[Line]]:
    """With its answers."""
    [prompt], answers = (
        [line for line in demo_lines(folder + name) if line["prompt_id"] == prompt_id]
        for name in ("prompts", "answers")
    )
    return prompt, answers
