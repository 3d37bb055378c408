"""What each rater has to mark, how far they are, and what comes next."""

from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.marking.models import TO_DO, Anchor, Assignment, AssignmentQuerySet, Rater
from essaygrader.marking.outcomes import Status
from essaygrader.marking.policy import assignments_of
from essaygrader.marking.visible import load_outcomes

LATEST_FIRST = F("opened_at").desc(nulls_last=True)
_ANCHORS_FIRST = ExpressionWrapper(Q(essay__in=Anchor.objects.values("essay")), BooleanField()).desc()
_COUNTS = {"total": Count("pk"), "left": Count("pk", filter=TO_DO), "held": Count("pk", filter=Q(is_held=True))}


@dataclass(frozen=True)
class Tally:
    total: int = 0
    left: int = 0
    """Those on hold included."""
    held: int = 0

    @property
    def done(self) -> int:
        return self.total - self.left

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.total + other.total, self.left + other.left, self.held + other.held)


@dataclass(frozen=True, kw_only=True)
class Pile(Tally):
    """One rater's essays for one prompt."""

    prompt: Prompt
    may_grow: bool = False
    """Other people's essays may yet come to them for a second reading."""


@dataclass
class Duties:
    """One person's work on one exam."""

    exam: Exam
    settles_disputes: bool
    disputes: int = 0
    piles: list[Pile] = field(default_factory=list)

    @property
    def left(self) -> int:
        return sum(pile.left for pile in self.piles)

    @property
    def may_grow(self) -> bool:
        return any(pile.may_grow for pile in self.piles)


def marking_to_do(user: User) -> list[Duties]:
    """For each exam, outside the archive, that has this user as a rater or third reader. Newest first."""
    seats = Rater.objects.filter(user=user, exam__is_archived=False).select_related("exam").order_by("-exam_id")
    duties = {rater.exam_id: Duties(rater.exam, rater.settles_disputes) for rater in seats}
    prompts = list(Prompt.objects.filter(exam__in=duties))
    for prompt in prompts:
        prompt.exam = duties[prompt.exam_id].exam
    for pile in piles_of(user, prompts):
        duties[pile.prompt.exam_id].piles.append(pile)
    to_settle = [each for each in prompts if duties[each.exam_id].settles_disputes and not each.exam.locked_at]
    if to_settle:
        outcomes = load_outcomes(to_settle, user)
        disputed = Counter(each.prompt.exam_id for each in outcomes if each.status is Status.DISPUTED)
        for exam_id, count in disputed.items():
            duties[exam_id].disputes = count
    return list(duties.values())


def piles_of(user: User, prompts: list[Prompt]) -> list[Pile]:
    theirs = assignments_of(user).filter(essay__prompt__in=prompts)
    counts = {row.pop("essay__prompt"): row for row in theirs.values("essay__prompt").annotate(**_COUNTS)}
    unsettled = Essay.objects.filter(
        prompt__in=[each for each in prompts if each.exam.machine_reads_second and not each.exam.locked_at],
        second_reading=None,
        decision__scores__isnull=True,
    )
    growing = set(unsettled.written().exclude(assignments__rater=user).values_list("prompt", flat=True).distinct())
    return [
        Pile(prompt=prompt, may_grow=prompt.pk in growing, **counts[prompt.pk])
        for prompt in prompts
        if prompt.pk in counts
    ]


def progress_by_rater(exam: Exam) -> dict[int, dict[int, Tally]]:
    """By user id, then prompt id."""
    written = Assignment.objects.written().filter(essay__prompt__exam=exam)
    found: dict[int, dict[int, Tally]] = {}
    for row in written.values("rater", "essay__prompt").annotate(**_COUNTS):
        rater, prompt = row.pop("rater"), row.pop("essay__prompt")
        found.setdefault(rater, {})[prompt] = Tally(**row)
    return found


def pile(user: User, prompt: Prompt) -> AssignmentQuerySet:
    # As a subquery, it makes SQLite start from this prompt's essays, not from all that the rater ever marked.
    return assignments_of(user).filter(essay__in=prompt.essays.all())


def pile_around(seat: Assignment) -> AssignmentQuerySet:
    """The same, for a seat that its rater has just been let into. Asking the policy again would slow every save."""
    essays = Essay.objects.filter(prompt=seat.essay.prompt_id)
    return Assignment.objects.written().filter(rater=seat.rater_id, essay__in=essays)


def progress(assignments: AssignmentQuerySet) -> Tally:
    return Tally(**assignments.aggregate(**_COUNTS))


def next_to_mark(assignments: AssignmentQuerySet, after: Assignment | None = None) -> UUID | None:
    """The token of that seat.

    What was left open comes first, then anchors, which stay hidden until marked, then the rater's own order.
    """
    waiting = assignments.filter(TO_DO, is_held=False)
    if after:
        waiting = waiting.exclude(pk=after.pk)
    return waiting.order_by(LATEST_FIRST, _ANCHORS_FIRST, "token").values_list("token", flat=True).first()


def opened_before(assignments: AssignmentQuerySet, current: Assignment) -> UUID | None:
    """The token of that seat."""
    earlier = Q(opened_at__lt=current.opened_at) if current.opened_at else Q(opened_at__isnull=False)
    return assignments.filter(earlier).order_by("-opened_at").values_list("token", flat=True).first()
