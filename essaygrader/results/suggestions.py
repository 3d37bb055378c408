"""The machine's score as a rater is shown it, in the kind of exam that shows one."""

from essaygrader.accounts.models import User
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.exams.models import Essay
from essaygrader.marking.policy import may_see_suggestions
from essaygrader.marking.trusted import load_trusted_outcomes


def suggestion_for(rater: User, essay: Essay) -> MachineScore | None:
    if not may_see_suggestions(rater, essay.prompt.exam):
        return None
    # The other rater's marks may be hidden from them, and nothing is taken from those.
    score = load_machine_scores(load_trusted_outcomes([essay.prompt], only=[essay.pk])).get(essay.pk)
    return score if score and not score.is_stale else None
