"""What a student is given of one marked answer, on their page or in a PDF. It holds only text, and no one's name."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.red_pen import Stretch, place, stretches
from essaygrader.results.figures import figure, out_of


class Line(NamedTuple):
    label: str
    points: str
    sign: str = ""


class Feedback(NamedTuple):
    points: str
    lines: list[Line]
    """Ticks, scores and penalties."""
    pieces: list[Stretch]
    """The answer, with the red pen."""
    remarks: list[str]
    comments: list[str]


def feedback_of(outcome: Outcome, text: str, *, shows_key: bool, why_deducted: str = "") -> Feedback:
    """The outcome must be settled. Without `shows_key`, key points are only numbered."""
    lines = [] if outcome.is_blank else _lines(outcome, shows_key)
    if outcome.deduction and not outcome.is_blank:
        lines.append(Line(f"{_('Deduction')} {why_deducted}".strip(), f"−{figure(outcome.deduction)}"))
    comments = list(dict.fromkeys(comment for comment, _author in outcome.feedback))
    return Feedback(out_of(outcome.points, outcome.prompt.full_points), lines, *_red_pen(outcome, text), comments)


def _lines(outcome: Outcome, shows_key: bool) -> list[Line]:
    prompt, parts, means = outcome.prompt, outcome.parts, outcome.means
    penalties = [Line(each.name, f"−{figure(-parts[each.key])}") for each in prompt.scheme.penalties if parts[each.key]]
    if outcome.is_credit:
        return [Line(_("Credit for handing in"), figure(prompt.full_points)), *penalties]
    ticks = [
        Line(
            point.description if shows_key else _("Key point %(number)d") % {"number": number},
            out_of(parts[point.key], point.points * prompt.scaling) if point.points else "",
            point.written(means[point.key]),
        )
        for number, point in enumerate(prompt.scheme.key_points, 1)
    ]
    return [*ticks, *(Line(axis.name, out_of(means[axis.key], axis.high)) for axis in prompt.rubric_axes), *penalties]


def _red_pen(outcome: Outcome, text: str) -> tuple[list[Stretch], list[str]]:
    """A remark whose phrase has been corrected away is still given, with its quotation."""
    remarks = place(text, (each for mark in outcome.marks_for_student for each in mark.remarks))
    return stretches(text, remarks), [f"「{remark.quote}」{remark.text}" for remark in remarks]
