"""Who has been shown which essays' scores. What was seen cannot be unseen, so a later mark is not independent."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.models import Sighting
from essaygrader.marking.outcomes import Outcome


def note_seen(user: User, outcomes: Iterable[Outcome], machine: Collection[int] = ()) -> None:
    """Call it wherever these outcomes' scores are shown. `machine` has the essays whose machine score is shown too."""
    shown: dict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    own = {user.pk, None}  # Asked once: a request's user is a proxy, and slow.
    for outcome in outcomes:
        authors = [mark.rater_id for mark in outcome.marks]
        if not own.issuperset([*authors, outcome.decider_id] if outcome.decided else authors):
            shown[outcome.prompt.pk][0].add(outcome.essay_id)
        if outcome.essay_id in machine:
            shown[outcome.prompt.pk][1].add(outcome.essay_id)
    _add(user, shown)


def note_levels_seen(user: User, prompt: Prompt, essay_ids: Iterable[int]) -> None:
    """An anchor's level is someone else's score too."""
    _add(user, {prompt.pk: (set(essay_ids), set())})


def _add(user: User, shown: Mapping[int, tuple[set[int], set[int]]]) -> None:
    known = {each.prompt_id: each for each in Sighting.objects.filter(user=user, prompt__in=shown)}
    grown = []
    for prompt_id, (marks, scores) in shown.items():
        old = known.get(prompt_id) or Sighting()
        if not (marks.issubset(old.marks) and scores.issubset(old.machine)):
            marks, scores = marks.union(old.marks), scores.union(old.machine)
            grown.append(Sighting(user=user, prompt_id=prompt_id, marks=sorted(marks), machine=sorted(scores)))
    Sighting.objects.bulk_create(
        grown, update_conflicts=True, unique_fields=["user", "prompt"], update_fields=["marks", "machine"]
    )


def count_seen(user: User, exam: Exam) -> int:
    """How many of its essays they could no longer mark independently. A class shows the machine's scores anyway."""
    rows = Sighting.objects.filter(user=user, prompt__exam=exam)
    return sum(len({*row.marks, *(() if exam.shows_suggestions else row.machine)}) for row in rows)


class Seen:
    """Everyone's sightings of one prompt, as pairs of a user's id and an essay's."""

    def __init__(self, prompt: Prompt, users: Iterable[int]) -> None:
        rows = Sighting.objects.filter(prompt=prompt, user__in=users)
        self.marks = {(row.user_id, essay) for row in rows for essay in row.marks}
        self.machine = {(row.user_id, essay) for row in rows for essay in row.machine}
