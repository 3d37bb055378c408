"""The machine as second reader: deciding which essays a second person reads."""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, F, Q
from django.dispatch import receiver

from essaygrader.accounts.models import User
from essaygrader.autoscore.inputs import machine_axes
from essaygrader.autoscore.queueing import request_scoring
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.autoscore.signals import prompt_scored
from essaygrader.exams.authoring import update
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import allocate, reallocate
from essaygrader.marking.models import Assignment, SecondReading
from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.results.agreement.reasons import Reason

UNSURE = 0.3
"""The machine is unsure from an expected error of this share of the scale. docs/agreement.md has the measurement."""


def can_check(prompt: Prompt) -> bool:
    """An axis that the machine does not score would otherwise rest on one person alone."""
    return prompt.has_scoring_basis and machine_axes(prompt, prompt.method) == prompt.reported_axes


def doubts(axes: Sequence[Axis], marks: Scores, score: MachineScore, gap: float) -> list[Reason]:
    """What the machine has against one person's marks."""
    errors = score.likely_errors
    found = {
        Reason.GAP: any(round(abs(score.values[axis.key] - marks[axis.key]), 4) >= gap for axis in axes),
        Reason.UNSURE: any(errors.get(axis.key, 0) >= UNSURE * (axis.high - axis.low) for axis in axes),
        Reason.FLAG: bool(score.flags),
    }
    return [reason for reason, holds in found.items() if holds]


@receiver(prompt_scored)
def read_second(prompt: Prompt, **kwargs: Any) -> None:
    with changing(prompt.exam_id) as exam:
        if _decide(exam.prompts.get(pk=prompt.pk)):
            allocate(prompt)


def _decide(prompt: Prompt) -> bool:
    """Settle each essay that has one unchecked mark, if its score is settled. Says whether anyone was called.

    A mark that is changed after it passed is checked too, or a slip in changing it would become final unseen.
    A call is never withdrawn, and the audit is drawn only once.
    """
    unchecked = Q(second_reading__is_needed=False, mark_revisions__at__gt=F("second_reading__at"))
    if prompt.exam.machine_reads_second:
        unchecked |= Q(second_reading=None)
    marks = Count("assignments", filter=Q(assignments__scores__isnull=False), distinct=True)
    essays = prompt.essays.written().exclude(calibration__is_in_use=True)  # A trial mark counts for nothing.
    ids = list(essays.filter(unchecked).alias(marks=marks).filter(marks=1).values_list("pk", flat=True))
    if not ids:
        return False
    outcomes = load_trusted_outcomes([prompt], only=ids)
    machine = load_machine_scores(outcomes)
    passed = dict(SecondReading.objects.filter(essay__in=ids).values_list("essay", "basis"))
    started = set(Assignment.objects.filter(essay__in=ids, scores__isnull=True).values_list("essay", flat=True))
    is_checkable = can_check(prompt)
    decisions = []
    for outcome in outcomes:
        [mark], score, earlier = outcome.marks, machine.get(outcome.essay_id), passed.get(outcome.essay_id)
        if outcome.decided or (earlier and earlier["first"] == mark.scores):
            continue
        if outcome.essay_id in started:
            reasons = [Reason.STARTED]
        elif not (is_checkable and _is_scored_soundly(outcome)) or not mark.is_independent:
            reasons = [Reason.UNCHECKED]
        elif score and score.is_settled:
            reasons = doubts(prompt.compared_axes, mark.scores, score, prompt.exam.machine_gap)
            # Drawn whatever the doubts, so that the audit is a fair sample, and only now, so that no rater can know.
            if not earlier and secrets.randbelow(100) < prompt.exam.audit_percent:
                reasons.append(Reason.AUDIT)
        else:
            continue
        basis = {"first": mark.scores, "machine": score.values if score and score.is_settled else None}
        decisions.append(
            SecondReading(essay_id=outcome.essay_id, is_needed=bool(reasons), reasons=reasons, basis=basis)
        )
    _store(decisions)
    return any(decision.is_needed for decision in decisions)


def _is_scored_soundly(outcome: Outcome) -> bool:
    return outcome.has_checked_text and not (outcome.is_set_aside or outcome.is_model_answer)


def _store(decisions: Sequence[SecondReading]) -> None:
    SecondReading.objects.bulk_create(
        decisions, update_conflicts=True, unique_fields=["essay"], update_fields=["is_needed", "reasons", "basis", "at"]
    )


def set_second_reader(exam: Exam, actor: User, **fields: Any) -> None:
    """Change the mode or its settings. Marks and decisions that were already made stay."""
    with changing(exam.pk):
        if "machine_reads_second" in update(exam, exam, fields, actor, Action.EXAM_CHANGED):
            reallocate(exam)
            if fields["machine_reads_second"]:
                for prompt in exam.prompts.all():
                    request_scoring(prompt)  # Its end settles the essays that have one mark already.


def is_waiting(outcome: Outcome) -> bool:
    """It has one mark, and the machine has yet to say whether it needs another."""
    undecided = outcome.second_needed is None and outcome.prompt.exam.machine_reads_second
    return undecided and outcome.status is Status.IN_PROGRESS


class Calls(NamedTuple):
    passed: int
    called: int
    to_read: int
    waiting: Counter[int]
    """By prompt id."""


def count_calls(prompts: Sequence[Prompt]) -> Calls:
    """Of every essay, whoever asks: how many are where says nothing of any one essay's scores."""
    undecided = Q(second_reading=None, prompt__exam__machine_reads_second=True)
    not_passed = Essay.objects.filter(Q(second_reading__is_needed=True) | undecided, prompt__in=prompts)
    outcomes = load_trusted_outcomes(prompts, only=not_passed.values_list("pk", flat=True))
    called = [outcome for outcome in outcomes if outcome.second_needed]
    return Calls(
        passed=SecondReading.objects.filter(essay__prompt__in=prompts, is_needed=False).count(),
        called=len(called),
        to_read=sum(outcome.status is Status.IN_PROGRESS for outcome in called),
        waiting=Counter(outcome.prompt.pk for outcome in outcomes if is_waiting(outcome)),
    )


def call_second_raters(exam: Exam, actor: User, *, everything: bool) -> int:
    """Send to a second person the essays that wait for the machine, or every essay that has one mark.

    The second makes the whole class double-marked, so every earlier call then counts in rater agreement too.
    """
    with changing(exam.pk) as exam:
        prompts = list(exam.prompts.all())
        earlier = {each.essay_id: each for each in SecondReading.objects.filter(essay__prompt__exam=exam)}
        calls, count = [], 0
        for outcome in load_trusted_outcomes(prompts):
            if is_waiting(outcome) or (everything and outcome.essay_id in earlier):
                call = earlier.get(outcome.essay_id) or SecondReading(essay_id=outcome.essay_id)
                count += not (call.is_needed or outcome.decided)
                call.pk, call.is_needed = None, True
                call.reasons = list(dict.fromkeys([*call.reasons, Reason.TEACHER]))
                calls.append(call)
        _store(calls)
        for prompt in prompts:
            allocate(prompt)
        if count:
            Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.SECOND_RATERS_CALLED, after=count)
    return count
