"""Where each essay stands. It is worked out from the marks on every read, so it cannot fall out of step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.marking.models import Assignment, Rater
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
class Outcome:
    prompt: Prompt
    essay_id: int
    student_id: int
    code: str
    name: str
    characters: int
    revision: int
    is_model_answer: bool
    decided: Scores | None
    decision_assisted: bool | None
    deduction: float | None
    second_needed: bool | None
    decider_id: int | None = None
    """Set even while the decision is reopened, and `decided` is therefore None."""
    decided_revision: int | None = None
    status: Status = Status.UNMARKED
    marks: list[Mark] = field(default_factory=list)
    """In seat order."""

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
    def is_settled(self) -> bool:
        return self.status in (Status.FINAL, Status.BLANK)

    @property
    def is_assisted(self) -> bool:
        """A mark or the decision was given with the machine's score in view."""
        return bool(self.decided and self.decision_assisted) or any(mark.assisted for mark in self.marks)

    @property
    def is_set_aside(self) -> bool:
        return self.characters <= self.prompt.set_aside_length

    @property
    def in_statistics(self) -> bool:
        """Agreement is earned only on real answers, marked without a suggestion in view."""
        return not (self.is_set_aside or self.is_model_answer or self.is_assisted or self.status is Status.HIDDEN)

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


def load_outcomes(prompts: Iterable[Prompt], viewer: User | None, only: Sequence[int] | None = None) -> list[Outcome]:
    """The prompts' essays (or `only` those ids), by prompt and student id, in three queries.

    A viewer who is also a rater gets no marks for an essay that they have yet to mark, or may still be given.
    Only a worker passes no viewer. The prompts should have their exams loaded.
    """
    by_id = {prompt.pk: prompt for prompt in prompts}
    essays = Essay.objects.filter(prompt__in=by_id)
    if only is not None:
        essays = essays.filter(pk__in=only)
    marks: dict[int, list[Mark]] = defaultdict(list)
    waiting: dict[int, list[int]] = defaultdict(list)
    for essay_id, *columns in Assignment.objects.filter(essay__in=essays).values_list("essay", *Mark._fields):
        mark = Mark(*columns)
        if mark.scores is None:
            waiting[essay_id].append(mark.rater_id)
        else:
            marks[essay_id].append(mark)
    viewer_marks = Rater.objects.filter(user=viewer, marks_essays=True, exam__locked_at=None) if viewer else None
    blind_exams = set(viewer_marks.values_list("exam", flat=True)) if viewer_marks is not None else set()

    outcomes = []
    for prompt_id, *columns in essays.order_by("prompt__exam", "prompt__number", "student__code").values_list(
        *_COLUMNS
    ):
        outcome = Outcome(by_id[prompt_id], *columns)
        # An essay that was corrected to blank keeps its marks in store, but they no longer count.
        if outcome.characters:
            outcome.marks = sorted(marks.get(outcome.essay_id, ()))
        else:
            outcome.decided = outcome.decider_id = None
        awaited = waiting.get(outcome.essay_id, [])
        outcome.status = _status(outcome, bool(awaited))
        if viewer and outcome.prompt.exam_id in blind_exams and _may_yet_mark(viewer, outcome, awaited):
            outcome.status, outcome.marks, outcome.decided, outcome.second_needed = Status.HIDDEN, [], None, None
            outcome.decider_id = outcome.decided_revision = outcome.decision_assisted = None
        outcomes.append(outcome)
    return outcomes


_COLUMNS = (
    "prompt",
    "pk",
    "student",
    "student__code",
    "student__name",
    "characters",
    "revision",
    "is_model_answer",
    "decision__scores",
    "decision__assisted",
    "deduction__points",
    "second_reading__is_needed",
    "decision__decider",
    "decision__essay_revision",
)


def _status(outcome: Outcome, mark_awaited: bool) -> Status:
    exam, marks = outcome.prompt.exam, outcome.marks
    if not outcome.characters:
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


def _may_yet_mark(viewer: User, outcome: Outcome, awaited: list[int]) -> bool:
    if outcome.status is Status.BLANK or any(mark.rater_id == viewer.pk for mark in outcome.marks):
        return False
    if outcome.prompt.exam.shows_suggestions and not (outcome.marks or outcome.decided):
        return False  # Nothing to hide: here the machine's score is meant to be seen.
    return viewer.pk in awaited or outcome.status in (Status.UNMARKED, Status.IN_PROGRESS)
