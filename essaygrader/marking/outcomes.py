"""Where each essay stands. It is worked out from the marks on every read, so it cannot fall out of step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam, Prompt, TextState
from essaygrader.exams.rubric import Scores
from scoring.agreement import round_half_up


class Status(TextChoices):
    UNMARKED = "unmarked", _("Unmarked")
    IN_PROGRESS = "in_progress", _("Being marked")
    DISPUTED = "disputed", _("Needs a third reading")
    FINAL = "final", _("Final")
    BLANK = "blank", _("Blank")
    HIDDEN = "hidden", _("Hidden")
    # For a student with no essay, and so no Outcome.
    ABSENT = "absent", _("Absent")
    NOT_UPLOADED = "not_uploaded", _("Not uploaded")


class Mark(NamedTuple):
    """One rater's confirmed scores."""

    seat: int
    rater_id: int
    scores: Scores
    comment: str
    assisted: bool
    essay_revision: int


@dataclass(slots=True)
class Outcome(TextState):
    prompt: Prompt
    essay_id: int
    student_id: int
    code: str
    name: str
    characters: int | None
    """None while the paper is not transcribed."""
    revision: int
    is_model_answer: bool
    is_unchecked: bool = False
    decided: Scores | None = None
    decision_assisted: bool | None = None
    deduction: float | None = None
    second_needed: bool | None = None
    decider_id: int | None = None
    """Set even while the decision is reopened, and `decided` is therefore None."""
    decided_revision: int | None = None
    status: Status = Status.UNMARKED
    marks: list[Mark] = field(default_factory=list)
    """In seat order."""
    awaited: list[int] = field(default_factory=list)
    """The raters who have a seat at it, and no confirmed mark."""
    shows_machine_score: bool = True

    def mark(self, seat: int) -> Mark | None:
        return next((mark for mark in self.marks if mark.seat == seat), None)

    @property
    def means_so_far(self) -> Mapping[str, float]:
        """The decision, else the mean of however many marks there are."""
        if self.decided or not self.marks:
            return self.decided or {}
        first, last = self.marks[0].scores, self.marks[-1].scores
        return {key: (score + last[key]) / 2 for key, score in first.items()}

    @property
    def means(self) -> Mapping[str, float]:
        """The final score on each axis before rounding; empty until it is final."""
        return self.means_so_far if self.status is Status.FINAL else {}

    @property
    def final(self) -> Scores:
        return {key: round_half_up(mean) for key, mean in self.means.items()}

    @property
    def points(self) -> float | None:
        """Weighted, unrounded means, scaled to the prompt's points if it has any, less the deduction."""
        if self.status is Status.BLANK:
            return 0
        if not (means := self.means):
            return None
        earned = sum(axis.weight * means[axis.key] for axis in self.prompt.axes)
        if self.prompt.points is not None:
            earned *= self.prompt.points / rubric_maximum(self.prompt)
        return max(0, earned - (self.deduction or 0))

    @property
    def is_hidden(self) -> bool:
        """Its marks were withheld from whoever it was loaded for."""
        return self.status is Status.HIDDEN

    @property
    def is_markable(self) -> bool:
        """There is something to mark, and the viewer may see how it was marked."""
        return self.status not in (Status.BLANK, Status.HIDDEN)

    @property
    def is_settled(self) -> bool:
        return self.status in (Status.FINAL, Status.BLANK)

    @property
    def is_assisted(self) -> bool:
        """A mark or the decision was given with the machine's score in view."""
        return bool(self.decided and self.decision_assisted) or any(mark.assisted for mark in self.marks)

    @property
    def is_set_aside(self) -> bool:
        return self.characters is not None and self.characters <= self.prompt.set_aside_length

    @property
    def in_statistics(self) -> bool:
        """Agreement is earned only on real answers, marked without a suggestion in view."""
        return not (self.is_set_aside or self.is_model_answer or self.is_assisted or self.is_hidden)

    @property
    def corrected_since_marked(self) -> bool:
        if self.decided and self.decided_revision:
            return self.decided_revision < self.revision
        return any(mark.essay_revision < self.revision for mark in self.marks)


def rubric_maximum(prompt: Prompt) -> float:
    return sum(axis.weight * axis.high for axis in prompt.axes)


def full_points(prompt: Prompt) -> float:
    return rubric_maximum(prompt) if prompt.points is None else prompt.points


def total_points(outcomes: Sequence[Outcome], prompts: Sequence[Prompt]) -> float | None:
    """One student's total. There is none while an essay or a mark is missing."""
    points = [points for outcome in outcomes if (points := outcome.points) is not None]
    return sum(points) if points and len(points) == len(prompts) else None


def raters_wanted(exam: Exam) -> int:
    """The fewest people who can mark the whole exam."""
    return 2 if exam.machine_reads_second else exam.raters_per_essay


def raters_needed(exam: Exam, second_needed: bool | None) -> int:
    if second_needed is None:
        return 1 if exam.machine_reads_second else exam.raters_per_essay
    return 2 if second_needed else 1


def status_of(outcome: Outcome) -> Status:
    exam, marks, mark_awaited = outcome.prompt.exam, outcome.marks, bool(outcome.awaited)
    if outcome.is_blank:
        return Status.BLANK
    if outcome.decided:
        return Status.FINAL
    if not marks:
        return Status.UNMARKED
    if outcome.decider_id and not mark_awaited:
        return Status.DISPUTED  # A reopened decision must not quietly give way to the mean that it replaced.
    if len(marks) == 2:
        gap = max(abs(score - marks[1].scores[key]) for key, score in marks[0].scores.items())
        return Status.DISPUTED if gap >= exam.dispute_gap else Status.FINAL
    machine_awaited = exam.machine_reads_second and outcome.second_needed is None
    if mark_awaited or machine_awaited or raters_needed(exam, outcome.second_needed) == 2:
        return Status.IN_PROGRESS
    return Status.FINAL
