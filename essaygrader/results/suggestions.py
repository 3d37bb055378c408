"""What the machine offers to people from whom its scores are otherwise hidden."""

from django.db.models import QuerySet

from essaygrader.accounts.models import User
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.exams.models import Essay, Prompt
from essaygrader.marking.policy import may_see_suggestions
from essaygrader.marking.trusted import load_trusted_outcomes


def suggestion_for(rater: User, essay: Essay) -> MachineScore | None:
    if not may_see_suggestions(rater, essay.prompt.exam):
        return None
    # The other rater's marks may be hidden from them, and nothing is taken from those.
    score = load_machine_scores(load_trusted_outcomes([essay.prompt], only=[essay.pk])).get(essay.pk)
    return score if score and not score.is_stale else None


def spread_of(prompt: Prompt, essays: QuerySet[Essay], count: int) -> list[int]:
    """The ids of essays at even steps from weak to strong, in an order that does not tell which is which.

    Flagged and very short answers teach a team little. With too few machine scores, length stands in for them.
    """
    wanted = set(essays.values_list("pk", flat=True))
    outcomes = [each for each in load_trusted_outcomes([prompt]) if each.essay_id in wanted]
    scores = load_machine_scores(outcomes)
    levels = {pk: sum(score.values.values()) for pk, score in scores.items() if not score.flags}
    if len(levels) < count:
        usable = [each for each in outcomes if not each.is_set_aside] or outcomes
        levels = {each.essay_id: each.characters or 0 for each in usable}
    ordered = sorted(levels, key=levels.__getitem__)
    return sorted({ordered[int((step + 0.5) * len(ordered) / count)] for step in range(count) if ordered})
