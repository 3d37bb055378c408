"""What a change would do to people's marks. It is found by making the change and rolling it back, so it is true."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.marking.marks import fitting
from essaygrader.marking.models import Assignment, Decision, ShelvedMark
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.policy import viewers_of
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.trusted import load_trusted_outcomes

WHATEVER_FOLLOWS = "any"
"""Agreement to a change, for when raters at work keep altering its consequences."""


class Fate(TextChoices):
    REOPENED = "reopened", _("To be marked again")
    SET_ASIDE = "set_aside", _("Kept on record, while someone else marks it")
    RESTORED = "restored", _("Counts again")
    NARROWED = "narrowed", _("Some of its scores stop counting")
    DRAFT_SET_ASIDE = "draft_set_aside", _("Unconfirmed work goes to the history")
    RELEASED = "released", _("No longer on hold")


class Work(NamedTuple):
    """One person's seat at an essay, or their decision."""

    author: str
    scores: Scores | None
    has_draft: bool = False
    is_held: bool = False
    waiting: frozenset[str] = frozenset()
    """The axes on which a reopened mark or decision still has a score that would count."""


class EssayChange(NamedTuple):
    before: Outcome
    after: Outcome
    fates: list[tuple[str, Fate]]
    """Whose work is touched, and how."""
    is_hidden: bool
    """Its scores are hidden from the viewer, so only the fates may be shown."""

    @property
    def changes_points(self) -> bool:
        return not self.is_hidden and _points(self.before) != _points(self.after)

    @property
    def changes_status(self) -> bool:
        return not self.is_hidden and self.before.status != self.after.status


@dataclass
class Consequences:
    essays: list[EssayChange]
    workloads: list[tuple[str, int, int]]
    """Each rater with essays left to mark, and how many they have before and after."""
    some_hidden: bool
    """Marked essays that the viewer may not see could be affected too."""

    def __bool__(self) -> bool:
        return bool(self.essays or self.some_hidden)

    @property
    def digest(self) -> str:
        told = [
            (each.before.essay_id, each.fates, each.is_hidden or (each.after.status, _points(each.after)))
            for each in self.essays
        ]
        return hashlib.sha256(repr((told, self.some_hidden)).encode()).hexdigest()


def attempt(
    exam: Exam, actor: User, change: Callable[[], object], agreed: str = "", *, always_ask: bool = False
) -> Consequences | None:
    """Make the change, unless it has consequences other than those `agreed` to. Then undo it, and give them."""
    with changing(exam.pk):
        before = _State(exam, actor)
        change()
        found = _compare(before, _State(exam, actor))
        if agreed in (found.digest, WHATEVER_FOLLOWS) or not (found or always_ask):
            return None
        transaction.set_rollback(True)
    note_seen(actor, [each.before for each in found.essays if not each.is_hidden])
    return found


class _State:
    """Everything about an exam's marking that a change can touch."""

    def __init__(self, exam: Exam, viewer: User) -> None:
        prompts = list(Prompt.objects.filter(exam=exam).select_related("exam"))
        self.rules = {prompt.pk: _rules(prompt) for prompt in prompts}
        self.outcomes = {each.essay_id: each for each in load_trusted_outcomes(prompts)}
        sees_marks = viewers_of(viewer, [exam.pk])[exam.pk].sees_marks
        self.hidden = {pk for pk, outcome in self.outcomes.items() if not sees_marks(outcome)}
        self.work: dict[int, dict[int | None, Work]] = defaultdict(dict)
        seats = Assignment.objects.written().filter(essay__prompt__exam=exam)
        names = {user.pk: str(user) for user in User.objects.filter(pk__in=seats.values("rater"))}
        shelf = ShelvedMark.objects.filter(essay__prompt__exam=exam).values_list("essay", "rater", "mark")
        shelved = {(essay, rater): mark["scores"] for essay, rater, mark in shelf}
        for essay, rater, scores, draft, is_held in seats.values_list("essay", "rater", "scores", "draft", "is_held"):
            waiting = self._scored(essay, shelved.get((essay, rater)))
            self.work[essay][rater] = Work(names[rater], scores, draft is not None, is_held, waiting)
        decisions = Decision.objects.filter(essay__prompt__exam=exam)
        for essay, name, scores, given in decisions.values_list("essay", "decider_name", "scores", "draft"):
            self.work[essay][None] = Work(name, scores, waiting=self._scored(essay, given))

    def _scored(self, essay: int, given: Scores | None) -> frozenset[str]:
        return frozenset(fitting(self.outcomes[essay].prompt.axes, given) if given else ())

    def workloads(self, left_out: set[int]) -> Counter[tuple[int, str]]:
        return Counter(
            (rater, work.author)
            for essay in self.work.keys() - left_out
            for rater, work in self.work[essay].items()
            if rater and (work.scores is None or work.has_draft or work.is_held)
        )


def _rules(prompt: Prompt) -> tuple[object, ...]:
    """All that turns a prompt's scores into a status and points."""
    exam = prompt.exam
    worths = [(axis.key, [axis.worth(score) for score in axis.scale]) for axis in prompt.axes if axis.is_required]
    limits = (prompt.min_characters, prompt.max_characters) if prompt.scheme.penalties else ()
    readings = exam.dispute_gap, prompt.scheme.gap, exam.raters_per_essay, exam.machine_reads_second
    return sorted(worths), prompt.scheme.penalties, prompt.points, limits, readings


def _compare(before: _State, after: _State) -> Consequences:
    # That new rules touch a hidden mark, or leave it alone, would tell what it is.
    altered = {pk for pk, rules in before.rules.items() if rules != after.rules[pk]}
    secret = {pk for pk in before.hidden if before.outcomes[pk].prompt.pk in altered}
    essays = []
    for pk, old in before.outcomes.items():
        if pk not in secret:
            fates = [
                (work.author, fate)
                for key, work in sorted((after.work[pk] | before.work[pk]).items(), key=lambda item: item[0] or 0)
                if (fate := _fate(before.work[pk].get(key), after.work[pk].get(key)))
            ]
            change = EssayChange(old, after.outcomes[pk], fates, pk in before.hidden)
            if fates or change.changes_points or change.changes_status:
                essays.append(change)
    then, now = before.workloads(secret), after.workloads(secret)
    workloads = [(rater[1], then[rater], now[rater]) for rater in sorted(then | now)] if then != now else []
    return Consequences(essays, workloads, any(before.outcomes[pk].marks for pk in secret))


def _fate(old: Work | None, new: Work | None) -> Fate | None:
    then, now = old and old.scores, new and new.scores
    if then and not now:
        return Fate.REOPENED if new else Fate.SET_ASIDE
    if now and not then:
        return Fate.RESTORED
    if old and new and set(then or old.waiting).difference(now or new.waiting):
        return Fate.NARROWED
    if old and old.has_draft and not (new and new.has_draft):
        return Fate.DRAFT_SET_ASIDE
    return Fate.RELEASED if old and old.is_held and not (new and new.is_held) else None


def _points(outcome: Outcome) -> tuple[float, float] | None:
    """Five points out of ten are not what five out of five were."""
    return None if outcome.points is None else (round(outcome.points, 6), round(outcome.prompt.full_points, 6))
