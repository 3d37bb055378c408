"""Measuring with another adapter than the shipped one, such as one that was trained without the set in hand."""

from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

from scoring.models.adapters import adapter_at


def judging_with(adapter: Path) -> AbstractContextManager[object]:
    return patch("scoring.models.judge.adapter_for", return_value=adapter_at(adapter))
