"""What the machine as second reader would have saved, and at what cost, on essays that were marked twice anyway."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from essaygrader.marking.outcomes import Status
from essaygrader.results.agreement.reasons import Reason
from essaygrader.results.agreement.samples import MarkedEssay
from essaygrader.results.agreement.second_reading import can_check, doubts
from scoring.agreement import round_half_up


class Estimate(NamedTuple):
    essays: int
    passed: int
    """The essays on which the machine has no doubts."""
    saved: int
    """Of those, the ones that the audit is expected to leave."""
    changed: int
    """Of the passed, the ones whose final score is not the first rater's on some axis."""
    disputed: int
    """Of the passed, the ones that still await a third reading."""
    unsettled: int
    """Left out, for want of a settled machine score."""
    reasons: list[tuple[str, int]]


def estimate(marked: Sequence[MarkedEssay], machine_gap: float, audit_percent: int) -> Estimate:
    is_checkable = cache(can_check)
    pairs = [essay for essay in marked if essay.second]
    reasons: Counter[Reason] = Counter()
    passed, unsettled = [], 0
    for pair in pairs:
        prompt, score = pair.outcome.prompt, pair.machine
        if not is_checkable(prompt):
            reasons[Reason.UNCHECKED] += 1
        elif not (score and score.is_settled):
            unsettled += 1
        elif found := doubts(prompt.compared_axes, pair.first, score, machine_gap):
            reasons.update(found)
        else:
            passed.append(pair)
    return Estimate(
        essays=len(pairs) - unsettled,
        passed=len(passed),
        saved=round(len(passed) * (100 - audit_percent) / 100),
        changed=sum(_is_changed(pair) for pair in passed if pair.final),
        disputed=sum(pair.outcome.status is Status.DISPUTED for pair in passed),
        unsettled=unsettled,
        reasons=[(str(reason.label), count) for reason, count in reasons.most_common()],
    )


def _is_changed(pair: MarkedEssay) -> bool:
    return any(
        pair.final[axis.key] != round_half_up(pair.first[axis.key]) for axis in pair.outcome.prompt.compared_axes
    )
