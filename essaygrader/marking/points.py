"""How one person's scores become points. Nothing else does this sum."""

from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.scheme import TOTAL


def parts_of(prompt: Prompt, scores: Scores) -> dict[str, float]:
    """By axis key, what each score adds to the prompt's points or takes from them.

    A penalty takes no more than is left, so the parts always add up to the total.
    """
    factor = prompt.full_points / prompt.most_earned
    parts = {axis.key: axis.worth(scores[axis.key]) * factor for axis in prompt.axes if axis.is_required}
    for penalty in prompt.scheme.penalties:
        parts[penalty.key] = -min(penalty.cost(scores[penalty.key]), max(0, sum(parts.values())))
    return parts


def earned(prompt: Prompt, scores: Scores) -> float:
    return sum(parts_of(prompt, scores).values())


def completed(prompt: Prompt, scores: Scores, presets: Scores) -> Scores:
    """Stored scores as pages read them: under a scheme, with every penalty's count and the total."""
    if not prompt.scheme:
        return scores
    scores = presets | scores
    total: dict = {TOTAL: round(earned(prompt, scores), 8)}
    return scores | total


def departures(scores: Scores, presets: Scores) -> Scores:
    """Scores as they are stored. A rule that no one overruled then follows later changes of the limit or the text."""
    return {key: score for key, score in scores.items() if key != TOTAL and presets.get(key) != score}
