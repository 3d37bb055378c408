"""Score short answers against a model answer or a reference text."""

from scoring.method import Method
from scoring.pipeline import combine, explain, measure, score
from scoring.registry import METHODS, get_method
from scoring.text import key_points_of
from scoring.types import (
    AXES,
    LANGUAGES,
    Coverage,
    Evidence,
    Flag,
    Habit,
    InputError,
    Measurement,
    Move,
    MoveEvidence,
    Options,
    PointEvidence,
    Progress,
    Prompt,
    ResourceError,
    Result,
    Slip,
    Span,
    Strength,
    Target,
)

__all__ = [
    "AXES",
    "LANGUAGES",
    "METHODS",
    "Coverage",
    "Evidence",
    "Flag",
    "Habit",
    "InputError",
    "Measurement",
    "Method",
    "Move",
    "MoveEvidence",
    "Options",
    "PointEvidence",
    "Progress",
    "Prompt",
    "ResourceError",
    "Result",
    "Slip",
    "Span",
    "Strength",
    "Target",
    "combine",
    "explain",
    "get_method",
    "key_points_of",
    "measure",
    "score",
]
