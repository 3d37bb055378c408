"""Giving marked essays back to their students, and taking them back. A locked class may do both."""

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.locking import holding
from essaygrader.exams.models import Prompt
from essaygrader.history.models import Action, Event
from essaygrader.marking.visible import load_outcomes
from essaygrader.term.models import Attempt, Return, Week


def return_essays(prompt: Prompt, shows_key: bool, actor: User) -> int:
    """Those that are settled now, and how many that adds. One that is marked later waits for the next time."""
    with holding(prompt.exam_id) as exam:
        prompt = still_there(exam.prompts.all(), pk=prompt.pk)
        returned = set(Return.objects.standing().filter(essay__prompt=prompt).values_list("essay", flat=True))
        new = [
            Return(essay_id=outcome.essay_id, was_blank=outcome.is_blank)
            for outcome in load_outcomes([prompt], actor)
            if outcome.is_settled and outcome.essay_id not in returned
        ]
        Return.objects.bulk_create(new, update_conflicts=True, unique_fields=["essay"], update_fields=["was_blank"])
        attempts = Attempt.objects.filter(essay__prompt=prompt, is_returned=False).update(is_returned=True)
        if new or attempts or shows_key != Week.of(prompt).shows_key:
            Week.objects.update_or_create(prompt=prompt, defaults={"shows_key": shows_key})
            _record(prompt, actor, Action.RETURNED, {"essays": len(new), "shows_key": shows_key})
    return len(new)


def withdraw_essays(prompt: Prompt, actor: User) -> None:
    with holding(prompt.exam_id):
        count, _kinds = Return.objects.filter(essay__prompt=prompt).delete()
        attempts = Attempt.objects.filter(essay__prompt=prompt, is_returned=True).update(is_returned=False)
        if count or attempts:
            _record(prompt, actor, Action.RETURN_WITHDRAWN, {"essays": count})


def _record(prompt: Prompt, actor: User, action: Action, after: object) -> None:
    Event.objects.create(exam_id=prompt.exam_id, actor=actor, action=action, subject=str(prompt), after=after)
