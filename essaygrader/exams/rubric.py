"""A rubric is a short list of axes, stored as JSON on an exam, or on a prompt that overrides it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

MACHINE_AXES = {
    "comprehension": _("Comprehension"),
    "logic": _("Logic"),
    "validity": _("Validity"),
    "writing": _("Writing"),
}

Scores = dict[str, int]
"""One person's marks for an essay, by axis key."""


@dataclass(frozen=True)
class Axis:
    is_required: ClassVar[bool] = True
    """A mark is incomplete without a score on it."""

    key: str
    """Never changes, so that rewording an axis keeps its scores."""
    name: str
    description: str = ""
    low: int = 1
    high: int = 5
    weight: float = 1
    follows: str = ""
    """The machine axis that is shown beside it, if any."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """What earns a score, by that score."""

    @cached_property
    def scale(self) -> range:
        return range(self.low, self.high + 1)

    def worth(self, score: int) -> float:
        """What the score earns, before the sum is scaled to the prompt's points."""
        return self.weight * score

    def written(self, score: float) -> float | str:
        return score


def stored(axes: Iterable[Axis]) -> list[dict[str, Any]]:
    return [asdict(axis) for axis in axes]


def _axis(key: str, description: str, best: str, middle: str, worst: str) -> Axis:
    return Axis(key, str(MACHINE_AXES[key]), description, follows=key, levels={"5": best, "3": middle, "1": worst})


def four_axes() -> list[Axis]:
    """The axes of Takeuchi et al. 2021, section 2.3, worded in the current language."""
    return [
        _axis(
            "comprehension",
            gettext("Does it understand the lecture and answer the question?"),
            gettext("States all the main points correctly."),
            gettext("States about half of the main points."),
            gettext("Misunderstands the lecture, or does not answer the question."),
        ),
        _axis(
            "logic",
            gettext("Is the argument well organised?"),
            gettext("Claims and reasons are clearly linked."),
            gettext("Can be followed, with some gaps."),
            gettext("Cannot be followed, or contradicts itself."),
        ),
        _axis(
            "validity",
            gettext("Is the content accurate and deep?"),
            gettext("Accurate, with well-chosen grounds."),
            gettext("Mostly sound, but shallow or loose in places."),
            gettext("Has serious errors, or gives only impressions."),
        ),
        _writing_axis(),
    ]


def opinion_axes() -> list[Axis]:
    """The same four, worded for an essay that argues the student's own view."""
    return [
        _axis(
            "comprehension",
            gettext("Does it answer this question, and take in the passage if there is one?"),
            gettext("Grasps the issue exactly, and answers all that is asked."),
            gettext("Answers the question, but misses part of the issue."),
            gettext("Misreads the question or the passage, or writes about something else."),
        ),
        _axis(
            "logic",
            gettext("Do its position, reasons and conclusion hold together?"),
            gettext("Argues one clear position to its conclusion, and answers an objection."),
            gettext("Has a position and reasons, with some gaps between them."),
            gettext("Has no clear position, or contradicts itself."),
        ),
        _axis(
            "validity",
            gettext("Is it convincing, whichever side it takes?"),
            gettext("Rests on concrete examples and on thought of its own."),
            gettext("Has grounds, but general or commonplace ones."),
            gettext("Gives only impressions, set phrases or a summary."),
        ),
        _writing_axis(),
    ]


def _writing_axis() -> Axis:
    return _axis(
        "writing",
        gettext("Is the language correct?"),
        gettext("Correct, and consistent in style."),
        gettext("A few slips, spoken forms or changes of style."),
        gettext("So many errors that it is hard to read."),
    )


def one_axis() -> list[Axis]:
    return [
        Axis("overall", gettext("Overall"), gettext("How well does it answer the question?"), follows="comprehension")
    ]
