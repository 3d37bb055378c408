"""Calibration (目合わせ): every rater marks the same few papers, and the team agrees on their scores.

While it lasts, no other essay is shared out. Trial marks are given in ordinary seats, so the rater's screen needs no
second way of working, but outcomes keep them apart from marks. When marking opens, the seats give way to a record.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q, QuerySet

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import reallocate
from essaygrader.marking.models import Anchor, Assignment, CalibrationPaper, Decision, ShelvedMark
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.points import earned
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.trusted import load_trusted_outcomes

MOST_PAPERS = 12
"""At one time, for one prompt."""


class TooManyPapersError(Exception):
    pass


class NotAgreedError(Exception):
    """A paper has no agreed scores yet."""


class Cell(NamedTuple):
    """One rater's trial mark, or the agreed scores, in a form that outlasts a change of rubric."""

    rater_id: int | None
    name: str
    points: float
    scores: str


def cells_of(outcome: Outcome) -> list[Cell]:
    def cell(rater_id: int | None, name: str, scores: Scores) -> Cell:
        prompt = outcome.prompt
        written = [str(axis.written(scores[axis.key])) for axis in prompt.axes if axis.is_required]
        written += [f"{each.name}×{scores[each.key]}" for each in prompt.scheme.penalties if scores[each.key]]
        return Cell(rater_id, name, earned(prompt, scores), " ".join(written))

    cells = [cell(mark.rater_id, mark.rater_name, mark.scores) for mark in outcome.trial_marks]
    return [*cells, cell(None, "", outcome.decided)] if outcome.decided else cells


def eligible(prompt: Prompt) -> QuerySet[Essay]:
    """Essays that no one has begun to mark, so that no real mark becomes a trial."""
    begun = Assignment.objects.filter(Q(scores__isnull=False) | Q(draft__isnull=False), essay__prompt=prompt)
    return prompt.essays.written().filter(decision=None, calibration=None).exclude(pk__in=begun.values("essay"))


def add_papers(prompt: Prompt, essay_ids: Collection[int], actor: User) -> int:
    """Begin calibrating, or go on with more papers. It says how many of them could be used."""
    with changing(prompt.exam_id) as exam:
        essays = list(eligible(prompt).filter(pk__in=essay_ids).select_related("prompt__exam", "student"))
        if len(essays) + CalibrationPaper.objects.filter(is_in_use=True, essay__prompt=prompt).count() > MOST_PAPERS:
            raise TooManyPapersError
        if essays:
            CalibrationPaper.objects.bulk_create(CalibrationPaper(essay=essay) for essay in essays)
            Event.objects.bulk_create(essay_event(essay, actor, Action.CALIBRATION_ADDED) for essay in essays)
            _set_calibrating(exam, True)
    return len(essays)


def remove_paper(essay: Essay, actor: User) -> None:
    """It is marked with the others, unless its scores were agreed."""
    with changing(essay.prompt.exam_id) as exam:
        if CalibrationPaper.objects.filter(is_in_use=True, essay=essay).exists():
            _give_up_seats(load_trusted_outcomes([essay.prompt], only=[essay.pk]))
            CalibrationPaper.objects.filter(essay=essay).delete()
            essay_event(essay, actor, Action.CALIBRATION_REMOVED).save()
            reallocate(exam)


def open_marking(exam: Exam, actor: User) -> None:
    """The agreed papers become anchors, and all the other essays are shared out."""
    with changing(exam.pk) as exam:
        if not exam.is_calibrating:
            return
        papers = {
            paper.essay_id: paper for paper in CalibrationPaper.objects.filter(is_in_use=True, essay__prompt__exam=exam)
        }
        outcomes = load_trusted_outcomes(exam.prompts.all(), only=list(papers))
        if not all(outcome.is_settled for outcome in outcomes):
            raise NotAgreedError
        for outcome in outcomes:
            paper = papers[outcome.essay_id]
            paper.is_in_use, paper.cells = False, cells_of(outcome)
        CalibrationPaper.objects.bulk_update(papers.values(), ["is_in_use", "cells"])
        _pin(outcomes)
        _give_up_seats(outcomes)
        Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.MARKING_OPENED, subject=exam.title)
        _set_calibrating(exam, False)


def _set_calibrating(exam: Exam, wanted: bool) -> None:
    Exam.objects.filter(pk=exam.pk).update(is_calibrating=wanted)
    reallocate(exam)


def _pin(outcomes: list[Outcome]) -> None:
    notes = dict(Decision.objects.filter(essay__in=[each.essay_id for each in outcomes]).values_list("essay", "reason"))
    anchors = [
        Anchor(essay_id=each.essay_id, axis=axis.key, level=each.decided[axis.key], note=notes[each.essay_id][:200])
        for each in outcomes
        if each.decided
        for axis in each.prompt.axes
        if axis.is_required
    ]
    Anchor.objects.bulk_create(
        anchors, update_conflicts=True, unique_fields=["essay", "axis"], update_fields=["level", "note"]
    )


def _give_up_seats(outcomes: list[Outcome]) -> None:
    """The team has talked these papers over, so no later mark of theirs on one is independent."""
    discussed = [replace(each, marks=each.trial_marks) for each in outcomes]
    seats = Assignment.objects.filter(essay__in=[each.essay_id for each in outcomes])
    for rater in User.objects.filter(pk__in=seats.values("rater")):
        note_seen(rater, discussed)
    seats.delete()
    ShelvedMark.objects.filter(essay__in=[each.essay_id for each in outcomes]).delete()
