"""How one person's scores become points. Nothing else does this sum."""

from collections.abc import Mapping

from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.scheme import TOTAL


def parts_of(prompt: Prompt, scores: Scores) -> Mapping[str, float]:
    """By axis key, what each score adds to the prompt's points or takes from them.

    A penalty takes no more than is left, so the parts always add up to the total.
    """
    # Thousands of marks are a few hundred different ones, and most pages ask about each several times.
    key = (prompt.points, *scores.items())
    if (parts := prompt.known_parts.get(key)) is None:
        parts = prompt.known_parts[key] = _work_out(prompt, scores)
    return parts


def _work_out(prompt: Prompt, scores: Scores) -> dict[str, float]:
    scaling = prompt.scaling
    parts = {axis.key: axis.worth(scores[axis.key]) * scaling for axis in prompt.axes if axis.is_required}
    for penalty in prompt.scheme.penalties:
        cost = penalty.cost(scores[penalty.key])
        parts[penalty.key] = cost and -min(cost, max(0, sum(parts.values())))
    return parts


def earned(prompt: Prompt, scores: Scores) -> float:
    return sum(parts_of(prompt, scores).values())


def completed(prompt: Prompt, scores: Scores, presets: Scores) -> Scores:
    """Stored scores as pages read them: under a scheme, with every penalty's count and the total."""
    if not prompt.scheme:
        return scores
    scores = presets | scores
    total = round(float(earned(prompt, scores)), 8)
    return {**scores, TOTAL: int(total) if total.is_integer() else total}  # type: ignore[dict-item]


def worths(prompt: Prompt) -> dict[str, list[float]]:
    """By axis key and then by score, what it adds or takes. A screen's running total is their sum, or else 0."""
    added = {axis.key: [axis.worth(score) * prompt.scaling for score in range(axis.high + 1)] for axis in prompt.axes}
    return added | {
        each.key: [-min(each.cost(count), prompt.full_points) for count in range(each.most + 1)]
        for each in prompt.scheme.penalties
    }


def departures(scores: Scores, presets: Scores) -> Scores:
    """Scores as they are stored. A rule that no one overruled then follows later changes of the limit or the text."""
    return {key: score for key, score in scores.items() if key != TOTAL and presets.get(key) != score}
