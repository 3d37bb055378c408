"""An essay's points with the sum that gives them, so that anyone can check it."""

from essaygrader.exams.scheme import KeyPoint
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.figures import figure


def working(outcome: Outcome) -> str:
    """Such as (4.5 × 2 + 3 + 3) × 50 ÷ 20 − 2 = 35.5. Empty unless it is final and there is a sum to do."""
    prompt, parts, means = outcome.prompt, outcome.parts, outcome.means
    if not parts:
        return ""
    terms = [
        figure(outcome.earned_on(axis))
        if isinstance(axis, KeyPoint)
        else figure(means[axis.key]) + ("" if axis.weight == 1 else f" × {axis.weight:.10g}")
        for axis in prompt.axes
        if axis.is_required
    ]
    text = " + ".join(terms)
    if prompt.scaling != 1:
        text = f"({text})" if len(terms) > 1 else text
        text += f" × {figure(prompt.full_points)} ÷ {prompt.most_earned:.10g}"
    taken = [*(-parts[each.key] for each in prompt.scheme.penalties), outcome.deduction]
    text += "".join(f" − {figure(points)}" for points in taken if points)
    is_floored = (outcome.deduction or 0) > sum(parts.values())
    points = figure(outcome.points)
    return "" if text == points else f"{text} {'→' if is_floored else '='} {points}"


def deducted(outcome: Outcome) -> float:
    """All that penalties and the teacher's deduction take from a final essay."""
    parts = outcome.parts
    return (outcome.deduction or 0) - sum(parts[each.key] for each in outcome.prompt.scheme.penalties) if parts else 0
