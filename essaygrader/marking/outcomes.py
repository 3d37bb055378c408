"""Where each essay stands. It is worked out from the marks on every read, so it cannot fall out of step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam, Prompt, TextState
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.scheme import TOTAL
from essaygrader.marking.points import completed, earned, parts_of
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
    saw_marks: bool = False
    rater_name: str = ""
    feedback: str = ""
    remarks: Sequence[Mapping[str, Any]] = ()

    @property
    def is_independent(self) -> bool:
        return not (self.assisted or self.saw_marks)

    def completed(self, prompt: Prompt, presets: Scores) -> "Mark":
        return self._replace(scores=completed(prompt, self.scores, presets))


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
    decider_name: str | None = None
    decision_feedback: str | None = None
    is_credit: bool | None = None
    """It was given full marks for being handed in. Nothing may be learnt or measured from those."""
    referral_id: int | None = None
    is_trial: bool | None = None
    """It is a paper of the calibration that is under way."""
    status: Status = Status.UNMARKED
    marks: list[Mark] = field(default_factory=list)
    """In seat order."""
    trial_marks: list[Mark] = field(default_factory=list)
    """Those of a calibration. They count for nothing."""
    awaited: list[int] = field(default_factory=list)
    """The raters who have a seat at it, and no confirmed mark."""
    shows_machine_score: bool = True
    presets: Scores = field(default_factory=dict)
    """How many times each penalty applies by itself."""

    def mark(self, seat: int) -> Mark | None:
        return next((mark for mark in self.marks if mark.seat == seat), None)

    @property
    def means_so_far(self) -> Mapping[str, float]:
        """The decision, else the mean of however many marks there are."""
        if self.decided or not self.marks:
            return self.decided or {}
        return _mean_of([mark.scores for mark in self.marks])

    @property
    def means(self) -> Mapping[str, float]:
        """The final score on each axis before rounding; empty until it is final."""
        return self.means_so_far if self.status is Status.FINAL else {}

    @property
    def final(self) -> Scores:
        return {key: round_half_up(mean) for key, mean in self.means.items()}

    @property
    def counted(self) -> list[Scores]:
        """The decision, else each rater's scores."""
        return [self.decided] if self.decided else [mark.scores for mark in self.marks]

    def earned_on(self, axis: Axis) -> float:
        """Of a final essay, before it is scaled to the prompt's points."""
        return fmean(axis.worth(scores[axis.key]) for scores in self.counted)

    @property
    def parts(self) -> Mapping[str, float]:
        """By axis key, the points that the final score earns or loses there; empty until it is final."""
        if self.status is not Status.FINAL:
            return {}
        return _mean_of([parts_of(self.prompt, scores) for scores in self.counted])

    @property
    def points(self) -> float | None:
        """The sum of the parts, less the teacher's deduction."""
        if self.status is Status.BLANK:
            return 0
        parts = self.parts
        return max(0, sum(parts.values()) - (self.deduction or 0)) if parts else None

    def points_by(self, mark: Mark) -> float:
        """What it would earn if this rater alone were believed."""
        return max(0, earned(self.prompt, mark.scores) - (self.deduction or 0))

    @property
    def can_be_referred(self) -> bool:
        return self.status is Status.FINAL and not self.decided

    @property
    def awaits_further_reading(self) -> bool:
        return bool(self.referral_id) and self.status is Status.DISPUTED

    @property
    def marks_for_student(self) -> list[Mark]:
        """Those whose feedback and remarks a student may be given: none in dispute, and none that was overruled."""
        return self.marks if self.status is Status.FINAL and not self.decided else []

    @property
    def feedback(self) -> list[tuple[str, str]]:
        """The comments for the student, each with its author's name. A private note is never among them."""
        said = [(mark.feedback, mark.rater_name) for mark in self.marks_for_student]
        if self.decided:
            said.append((self.decision_feedback or "", self.decider_name or ""))
        return [(text, name) for text, name in said if text.strip()]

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
    def saw_marks(self) -> bool:
        """A rater marked it, or changed their mark, after seeing someone else's."""
        return any(mark.saw_marks for mark in self.marks)

    @property
    def is_set_aside(self) -> bool:
        return self.characters is not None and self.characters <= self.prompt.set_aside_length

    @property
    def in_statistics(self) -> bool:
        """Agreement is earned only on real answers, marked with no other score in mind."""
        is_judged = not (self.is_set_aside or self.is_model_answer or self.is_credit)
        return is_judged and not (self.is_assisted or self.saw_marks or self.is_hidden)

    @property
    def corrected_since_marked(self) -> bool:
        if self.decided and self.decided_revision:
            return self.decided_revision < self.revision
        return any(mark.essay_revision < self.revision for mark in self.marks)


def _mean_of(each: Sequence[Mapping[str, float]]) -> Mapping[str, float]:
    if len(each) == 1:
        return each[0]
    sums = dict(each[0])
    for other in each[1:]:
        for key in sums:
            sums[key] += other[key]
    return {key: total / len(each) for key, total in sums.items()}


def total_points(outcomes: Sequence[Outcome], prompts: Sequence[Prompt]) -> float | None:
    """One student's total. There is none while an essay or a mark is missing."""
    points = [points for outcome in outcomes if (points := outcome.points) is not None]
    return sum(points) if points and len(points) == len(prompts) else None


def raters_wanted(exam: Exam) -> int:
    """The fewest people who can mark the whole exam."""
    return 2 if exam.machine_reads_second else exam.raters_per_essay


def every_seat(exam: Exam) -> range:
    """An exam with one rater can still be given a second mark, from paper."""
    return range(1, max(2, exam.raters_per_essay) + 1)


def raters_needed(exam: Exam, second_needed: bool | None) -> int:
    if second_needed is None:
        return 1 if exam.machine_reads_second else exam.raters_per_essay
    return 2 if second_needed else 1


def apart(prompt: Prompt, *marks: Scores) -> list[Axis]:
    """The axes on which the highest and lowest marks differ enough for a third reading.

    A scheme is compared on the total.
    """
    if len(marks) < 2 or marks.count(marks[0]) == len(marks):
        return []

    def spread(key: str) -> float:
        scores = [each[key] for each in marks]
        return max(scores) - min(scores)

    gap, scheme = prompt.exam.dispute_gap, prompt.scheme
    found = [axis for axis in prompt.rubric_axes if spread(axis.key) >= gap]
    is_compared = scheme.key_points or any(spread(each.key) for each in scheme.penalties)
    if is_compared and round(spread(TOTAL), 6) >= (scheme.gap or gap):
        found.append(prompt.total_axis)
    return found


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
    machine_awaited = len(marks) == 1 and exam.machine_reads_second and outcome.second_needed is None
    if mark_awaited or machine_awaited or len(marks) < raters_needed(exam, outcome.second_needed):
        return Status.IN_PROGRESS
    is_disputed = outcome.referral_id or apart(outcome.prompt, *(mark.scores for mark in marks))
    return Status.DISPUTED if is_disputed else Status.FINAL
