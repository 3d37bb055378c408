"""How each of the shipped adapters is trained, and the stages that lead to them."""

from typing import NamedTuple

SHORT_POINTS = ("ja-key-points", "ja-long", "ja-practical", "ja-reading", "ja-science", "ja-society", "ja-university")
SCHEMES = ("ja-schemes", "ja-schemes-humanities", "ja-schemes-science", "ja-schemes-society")
"""Their key points are worded as marking schemes are: two linked claims, with accepted alternatives."""
CLASSES = ("ja-classes-reading", "ja-classes-science", "ja-classes-society")
"""Classes are written as by pupils who never saw the key points, so many answers are plausible and earn nothing."""
CONTRASTS = ("ja-contrasts-courses", "ja-contrasts-reading", "ja-contrasts-science", "ja-contrasts-society")
"""Right answers without the key's words, and wrong ones with them."""
PARAPHRASES = ("ja-paraphrases-reading", "ja-paraphrases-science", "ja-paraphrases-society")
"""The key points were written after the answers, so the two seldom share their wording."""
LONGER = ("ja-classes-exams", "ja-classes-lectures", "ja-long")
OPINIONS = ("ja-opinions-exams", "ja-opinions-humanities", "ja-opinions-science", "ja-opinions-society")
"""Many argue well, and yet answer a neighbouring question, or misreport the passage."""


class Recipe(NamedTuple):
    rank: int
    rate: float
    passes: tuple[tuple[str, ...], ...]
    """For each pass, its folders in training/data."""
    starts: tuple[str, ...] = ()
    """The stages whose mean it goes on from. That of related runs errs less than each (Wortsman et al. 2022)."""
    prunes: bool = False
    language: str = "ja"


NEAR_MISSES = (*CONTRASTS, *PARAPHRASES)
STAGES = {
    "short-points": Recipe(16, 7e-4, ((*SHORT_POINTS, "ja-opinions"),) * 2),
    "schemes": Recipe(32, 5e-4, (SCHEMES, (*CLASSES, "ja-key-points"), (*CLASSES, *LONGER)), ("short-points",)),
    "pruned": Recipe(32, 5e-4, ((*SCHEMES, *LONGER), (*SHORT_POINTS, *SCHEMES, *CLASSES)), ("schemes",), prunes=True),
    "classes": Recipe(32, 4e-4, (NEAR_MISSES, (*NEAR_MISSES, *SCHEMES, *CLASSES, *LONGER)), ("pruned",)),
    "subjects": Recipe(32, 5e-4, ((*NEAR_MISSES, *SHORT_POINTS),), ("pruned",)),
    "english": Recipe(16, 7e-4, (("en-mixed", "en-classes"),) * 2, language="en"),
}
RECIPES = {
    "ja": Recipe(32, 0, (), ("pruned", "classes", "subjects")),
    "moves": Recipe(32, 5e-4, (("ja-opinions", *OPINIONS), OPINIONS), ("schemes",)),
    "en": Recipe(16, 3e-4, ((),), ("english",), language="en"),
}
