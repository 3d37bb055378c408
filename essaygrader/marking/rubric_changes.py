"""Changing a rubric without leaving a mark or a decision that no longer fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.rubric import Axis, Scores, stored
from essaygrader.exams.signals import outdate
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import allocate, vacate
from essaygrader.marking.marks import fitting, on_record
from essaygrader.marking.models import Anchor, Assignment, Decision


class Misfit(NamedTuple):
    """Confirmed scores that the new rubric cannot take as they are."""

    essay: Essay
    author: User
    is_decision: bool
    scores: Scores
    kept: Scores
    reopens: bool

    @property
    def lost(self) -> list[tuple[str, int]]:
        gone = self.scores.keys() - self.kept.keys()
        return [(axis.name, self.scores[axis.key]) for axis in self.essay.prompt.axes if axis.key in gone]


@dataclass
class RubricChange:
    """New axes for an exam, or for one prompt. A prompt that is given no axes goes back to the exam's."""

    exam: Exam
    prompt: Prompt | None
    own_axes: Sequence[Axis] | None
    prompts: list[Prompt] = field(init=False)

    def __post_init__(self) -> None:
        every = self.exam.prompts.all()
        self.prompts = list(every.filter(pk=self.prompt.pk)) if self.prompt else [p for p in every if not p.own_rubric]

    @property
    def old(self) -> list[Axis]:
        return self.prompts[0].axes if self.prompt else self.exam.axes

    @property
    def new(self) -> list[Axis]:
        return list(self.own_axes or self.exam.axes)

    @property
    def is_rewording(self) -> bool:
        """Whether every score keeps its axis and its scale."""
        return {axis.key: axis.scale for axis in self.old} == {axis.key: axis.scale for axis in self.new}

    @property
    def needs_consent(self) -> bool:
        if self.is_rewording:
            return False
        ours = {"essay__prompt__in": self.prompts}
        return Assignment.objects.filter(**ours).confirmed().exists() or Decision.objects.filter(**ours).exists()

    def misfits(self) -> list[Misfit]:
        if self.is_rewording:
            return []
        axes, prompts = self.new, {prompt.pk: prompt for prompt in self.prompts}
        essays = Essay.objects.filter(prompt__in=prompts).select_related("student").defer("text").in_bulk()
        for essay in essays.values():
            essay.prompt = prompts[essay.prompt_id]
        confirmed = {"essay__prompt__in": prompts, "scores__isnull": False}
        marks = Assignment.objects.filter(**confirmed).values_list("essay", "rater", "scores")
        decisions = Decision.objects.filter(**confirmed).values_list("essay", "decider", "scores")
        rows: list[Any] = [(*row, False) for row in marks] + [(*row, True) for row in decisions]
        people = User.objects.in_bulk({row[1] for row in rows})
        found = []
        for essay_id, author, scores, is_decision in rows:
            kept = fitting(axes, scores)
            if not len(scores) == len(kept) == len(axes):
                found.append(Misfit(essays[essay_id], people[author], is_decision, scores, kept, len(kept) < len(axes)))
        return sorted(found, key=lambda each: (each.essay.prompt.number, each.essay.student.code, each.is_decision))


def change_rubric(exam: Exam, prompt: Prompt | None, axes: Sequence[Axis] | None, actor: User) -> None:
    """Marks that are left incomplete are reopened, with what survives of them as the draft."""
    with changing(exam.pk) as exam:
        change = RubricChange(exam, prompt, axes)
        old, new, misfits = change.old, change.new, change.misfits()
        if prompt:
            Prompt.objects.filter(pk=prompt.pk).update(own_rubric=stored(axes) if axes else None)
        else:
            Exam.objects.filter(pk=exam.pk).update(rubric=stored(new))
        if old == new:
            return
        Event.objects.create(
            exam_id=exam.pk,
            actor=actor,
            action=Action.RUBRIC_CHANGED,
            subject=str(prompt or exam),
            before=stored(old),
            after=stored(new),
        )
        Event.objects.bulk_create(
            essay_event(
                each.essay,
                actor,
                Action.MARKS_REFITTED,
                on_record(old, each.scores, rater=str(each.author)),
                on_record(new, each.kept, rater=str(each.author), reopened=each.reopens),
            )
            for each in misfits
        )
        if not change.is_rewording:
            _refit_marks(change, actor)
            _refit_decisions(change)
            _refit_anchors(change)
            for each in change.prompts:
                allocate(each)
        if _as_machine_sees(old) != _as_machine_sees(new):
            outdate(change.prompts)


def _as_machine_sees(axes: Sequence[Axis]) -> dict[str, tuple[range, str]]:
    return {axis.key: (axis.scale, axis.follows) for axis in axes}


def _refit_marks(change: RubricChange, actor: User) -> None:
    axes, altered = change.new, []
    assignments = Assignment.objects.filter(essay__prompt__in=change.prompts)
    for each in assignments.exclude(scores__isnull=True, draft__isnull=True):
        before = each.scores, each.draft
        work = {**each.work, "scores": fitting(axes, each.work["scores"])}
        kept = fitting(axes, each.scores or {})
        if len(kept) == len(axes):
            each.scores, each.draft = kept, work if each.draft else None
        else:
            each.scores, each.comment, each.draft = None, "", work
        if before != (each.scores, each.draft):
            each.revision += 1
            altered.append(each)
    fields = ["scores", "comment", "draft", "revision"]
    Assignment.objects.bulk_create(altered, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    present = change.exam.raters.available().values("user")
    vacate(assignments.unconfirmed().exclude(rater__in=present), actor)


def _refit_decisions(change: RubricChange) -> None:
    axes, decisions = change.new, list(Decision.objects.filter(essay__prompt__in=change.prompts))
    for each in decisions:
        kept = fitting(axes, each.scores or each.draft or {})
        each.scores, each.draft = (kept, None) if each.scores and len(kept) == len(axes) else (None, kept)
    Decision.objects.bulk_update(decisions, ["scores", "draft"], batch_size=200)


def _refit_anchors(change: RubricChange) -> None:
    anchors = Anchor.objects.filter(essay__prompt__in=change.prompts)
    anchors.filter(pk__in=[each.pk for each in anchors if not fitting(change.new, {each.axis: each.level})]).delete()
