"""How each of the shipped adapters is trained."""

from typing import NamedTuple

SHORT_POINTS = ("ja-key-points", "ja-long", "ja-practical", "ja-reading", "ja-science", "ja-society", "ja-university")
SCHEMES = ("ja-schemes", "ja-schemes-humanities", "ja-schemes-science", "ja-schemes-society")
"""Their key points are worded as marking schemes are: two linked claims, with accepted alternatives."""
CLASSES = ("ja-classes-reading", "ja-classes-science", "ja-classes-society")
"""Classes are written as by pupils who never saw the key points, so many answers are plausible and earn nothing."""
LONGER = ("ja-classes-exams", "ja-classes-lectures", "ja-long")


class Recipe(NamedTuple):
    language: str
    task: str
    rank: int
    rate: float
    passes: tuple[tuple[str, ...], ...]
    """For each pass, its folders in training/data."""
    start: str | None = None
    """The shipped adapter that it goes on from."""


RECIPES = {
    "ja-moves": Recipe("ja", "moves", 16, 7e-4, ((*SHORT_POINTS, "ja-opinions"),) * 2),
    "ja": Recipe(
        "ja", "points", 32, 5e-4, (SCHEMES, (*CLASSES, "ja-key-points"), (*CLASSES, *LONGER)), start="ja-moves"
    ),
    "en": Recipe("en", "points", 16, 1e-3, (("en-mixed",),)),
}
