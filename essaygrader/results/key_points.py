"""A teacher's confirmation of the key points that each essay covers. Nothing else is printed for a student."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

import scoring
from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event, load_model_answers
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.history.models import Action, Event
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.models import ConfirmedPoints

KeyPoints = Mapping[int, Sequence[str]]
"""By prompt id."""


class Confirmation(NamedTuple):
    """What a teacher says of one essay."""

    basis: str
    """What they were looking at."""
    coverage: list[str] | None
    """None takes a confirmation back."""


def load_key_points(prompts: Sequence[Prompt]) -> KeyPoints:
    """The points that the machine scores against, in one query."""
    answers = load_model_answers(prompts)
    found: dict[int, Sequence[str]] = {}
    for prompt in prompts:
        try:
            found[prompt.pk] = scoring.key_points_of(
                scoring.Prompt(model_answers=answers[prompt.pk], key_points=prompt.key_points)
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


def confirm_points(prompt: Prompt, confirmations: Mapping[int, Confirmation], actor: User) -> list[int]:
    """Store the confirmations, by essay id. Gives the ids of those that were about an earlier text or other points."""
    with changing(prompt.exam_id):
        prompt.refresh_from_db()
        key_points = load_key_points([prompt])
        points = key_points[prompt.pk]
        outcomes = [each for each in load_outcomes([prompt], actor, list(confirmations)) if each.is_markable]
        confirmed = load_confirmed(outcomes, key_points)
        essays = prompt.essays.select_related("student").in_bulk(confirmations)
        outdated, rows, events = set(confirmations), [], []
        for outcome in outcomes:
            basis, coverage = confirmations[outcome.essay_id]
            if basis != basis_of(outcome, points) or (coverage is not None and len(coverage) != len(points)):
                continue
            outdated.remove(outcome.essay_id)
            if coverage != (earlier := confirmed.get(outcome.essay_id)):
                before, after = (each and dict(zip(points, each, strict=True)) for each in (earlier, coverage))
                events.append(essay_event(essays[outcome.essay_id], actor, Action.POINTS_CONFIRMED, before, after))
                if coverage:
                    rows.append(ConfirmedPoints(essay_id=outcome.essay_id, basis=basis, coverage=coverage))
        ConfirmedPoints.objects.filter(essay__in=[event.essay_id for event in events]).delete()
        ConfirmedPoints.objects.bulk_create(rows)
        Event.objects.bulk_create(events)
    return sorted(outdated)
