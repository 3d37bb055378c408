"""The key points that the machine scores against, and the verdicts on them that teachers confirmed in version 0.1."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

import scoring
from essaygrader.exams.essays import load_model_answers
from essaygrader.exams.models import Prompt
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.models import ConfirmedPoints

KeyPoints = Mapping[int, Sequence[str]]
"""By prompt id."""


def load_key_points(prompts: Sequence[Prompt]) -> KeyPoints:
    """The points that the machine scores against, in one query."""
    answers = load_model_answers(prompts)
    found: dict[int, Sequence[str]] = {}
    for prompt in prompts:
        try:
            found[prompt.pk] = scoring.key_points_of(
                scoring.Prompt(prompt.question, answers[prompt.pk], "", prompt.key_points, opinion=prompt.is_opinion)
            )
        except scoring.InputError:
            found[prompt.pk] = ()
    return found


def basis_of(outcome: Outcome, points: Sequence[str]) -> str:
    """It changes with the essay or the key points, and so a confirmation lapses."""
    return blake2b("\0".join([str(outcome.revision), *points]).encode(), digest_size=16).hexdigest()


def load_confirmed(outcomes: Iterable[Outcome], points: KeyPoints) -> dict[int, list[str]]:
    """The confirmations that still hold, by essay id, in one query."""
    wanted = {outcome.essay_id: outcome for outcome in outcomes if outcome.is_markable}
    stored = ConfirmedPoints.objects.filter(essay__prompt__in=points).values_list("essay", "basis", "coverage")
    return {
        essay_id: coverage
        for essay_id, basis, coverage in stored
        if (outcome := wanted.get(essay_id)) and basis == basis_of(outcome, points[outcome.prompt.pk])
    }
