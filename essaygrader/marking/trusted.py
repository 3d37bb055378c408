"""Outcomes with nothing withheld, for workers and for rules that no one watches. Pages cannot import it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from essaygrader.exams.models import Essay, Prompt
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Mark, Outcome, status_of

_COLUMNS = (
    "prompt",
    "pk",
    "student",
    "student__code",
    "student__name",
    "characters",
    "revision",
    "is_model_answer",
    "is_unchecked",
    "decision__scores",
    "decision__assisted",
    "deduction__points",
    "second_reading__is_needed",
    "decision__decider",
    "decision__essay_revision",
)


def load_trusted_outcomes(prompts: Iterable[Prompt], only: Sequence[int] | None = None) -> list[Outcome]:
    """The prompts' essays (or `only` those ids), by prompt and student id, in two queries.

    The prompts should have their exams loaded.
    """
    by_id = {prompt.pk: prompt for prompt in prompts}
    essays = Essay.objects.filter(prompt__in=by_id)
    if only is not None:
        essays = essays.filter(pk__in=only)
    marks: dict[int, list[Mark]] = defaultdict(list)
    awaited: dict[int, list[int]] = defaultdict(list)
    for essay_id, *columns in Assignment.objects.filter(essay__in=essays).values_list("essay", *Mark._fields):
        mark = Mark(*columns)
        if mark.scores is None:
            awaited[essay_id].append(mark.rater_id)
        else:
            marks[essay_id].append(mark)

    outcomes = []
    ordered = essays.order_by("prompt__exam", "prompt__number", "student__code")
    for prompt_id, *columns in ordered.values_list(*_COLUMNS):
        outcome = Outcome(by_id[prompt_id], *columns)
        # An essay that was corrected to blank keeps its marks in store, but they no longer count.
        if not outcome.is_blank:
            outcome.marks = sorted(marks.get(outcome.essay_id, ()))
        else:
            outcome.decided = outcome.decider_id = None
        outcome.awaited = awaited.get(outcome.essay_id, [])
        outcome.status = status_of(outcome)
        outcomes.append(outcome)
    return outcomes
