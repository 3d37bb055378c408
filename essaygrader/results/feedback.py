"""What a student is given of one marked answer, on their page or in a PDF. It holds only text, and no one's name."""

from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from essaygrader.exams.scheme import SIGNS
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.figures import figure


class Line(NamedTuple):
    label: str
    points: str
    sign: str = ""


class Piece(NamedTuple):
    text: str
    is_marked: bool
    numbers: str
    """Of the remarks whose phrases end here."""


class Feedback(NamedTuple):
    points: str
    lines: list[Line]
    """Ticks, scores and penalties."""
    pieces: list[Piece]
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


def out_of(points: float | None, full: float) -> str:
    return f"{figure(points)} / {figure(full)}"


def _lines(outcome: Outcome, shows_key: bool) -> list[Line]:
    prompt, parts, means = outcome.prompt, outcome.parts, outcome.means
    penalties = [Line(each.name, f"−{figure(-parts[each.key])}") for each in prompt.scheme.penalties if parts[each.key]]
    if outcome.is_credit:
        return [Line(_("Credit for handing in"), figure(prompt.full_points)), *penalties]
    scaling = prompt.full_points / prompt.most_earned
    ticks = [
        Line(
            point.description if shows_key else _("Key point %(number)d") % {"number": number},
            out_of(parts[point.key], point.points * scaling),
            SIGNS[int(mean) if (mean := means[point.key]) in (0, 2) else 1],
        )
        for number, point in enumerate(prompt.scheme.key_points, 1)
    ]
    return [*ticks, *(Line(axis.name, out_of(means[axis.key], axis.high)) for axis in prompt.rubric_axes), *penalties]


def _red_pen(outcome: Outcome, text: str) -> tuple[list[Piece], list[str]]:
    """A remark whose phrase has been corrected away is still given, with its quotation."""
    placed = []
    for remark in (each for mark in outcome.marks_for_student for each in mark.remarks):
        quote = remark["quote"]
        start = remark["start"] if text.startswith(quote, remark["start"]) else text.find(quote)
        placed.append((start, start + len(quote), f"「{quote}」{remark['text']}"))
    placed = sorted(set(placed))
    spans = [(start, end, number) for number, (start, end, _said) in enumerate(placed, 1) if start >= 0]
    pieces = [
        Piece(
            text[left:right],
            any(start <= left and right <= end for start, end, _number in spans),
            ",".join(str(number) for _start, end, number in spans if end == right),
        )
        for left, right in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span[:2])}))
    ]
    return pieces, [said for _start, _end, said in placed]
