"""Outcomes with nothing withheld, for workers and for rules that no one watches. Pages cannot import it."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from essaygrader.database import as_text, json_reader
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.ordering import natural
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Mark, Outcome, status_of
from essaygrader.marking.points import completed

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
    "decision__decider_name",
    "decision__feedback",
    "decision__is_credit",
    "referral",
    "calibration__is_in_use",
)


def load_trusted_outcomes(prompts: Iterable[Prompt], only: Iterable[int] | None = None) -> list[Outcome]:
    """The prompts' essays (or `only` those ids), by prompt and student id, in three queries at most.

    The prompts should have their exams loaded.
    """
    by_id = {prompt.pk: prompt for prompt in prompts}
    essays = Essay.objects.filter(prompt__in=by_id)
    if only is not None:
        essays = essays.filter(pk__in=only)
    marks, awaited = _seats_at(essays)
    outcomes = []
    with_terms = [pk for pk, prompt in by_id.items() if prompt.scheme.reads_text]
    texts = dict(essays.filter(prompt__in=with_terms).values_list("pk", "text"))
    for prompt_id, *columns in essays.values_list(*_COLUMNS):
        outcome = Outcome(by_id[prompt_id], *columns)
        # An essay that was corrected to blank keeps its marks in store, but they no longer count.
        if not outcome.is_blank:
            outcome.marks = sorted(marks.get(outcome.essay_id, ()))
        else:
            outcome.decided = outcome.decider_id = None
        outcome.awaited = awaited.get(outcome.essay_id, [])
        if outcome.prompt.scheme:
            _apply_scheme(outcome, texts.get(outcome.essay_id))
        if outcome.is_trial:
            outcome.marks, outcome.trial_marks = [], outcome.marks
        outcome.status = status_of(outcome)
        outcomes.append(outcome)
    return sorted(outcomes, key=lambda each: (each.prompt.exam_id, each.prompt.number, natural(each.code)))


def _seats_at(essays: QuerySet[Essay]) -> tuple[dict[int, list[Mark]], dict[int, list[int]]]:
    """By essay id, the confirmed marks, and the raters who have yet to give one."""
    columns = [as_text(name) if name in ("scores", "remarks") else name for name in Mark._fields]
    rows, read = Assignment.objects.filter(essay__in=essays).values_list("essay", *columns), json_reader()
    marks, awaited = defaultdict(list), defaultdict(list)
    for essay_id, seat, rater_id, scores, *others, remarks in rows:
        if scores is None:
            awaited[essay_id].append(rater_id)
        else:
            marks[essay_id].append(Mark._make((seat, rater_id, read(scores), *others, read(remarks))))
    return marks, awaited


def _apply_scheme(outcome: Outcome, text: str | None) -> None:
    prompt, text = outcome.prompt, text if outcome.has_checked_text else None
    presets = outcome.presets = prompt.scheme.presets(prompt.length_fault(outcome.checked_length), text)
    outcome.marks = [mark.completed(prompt, presets) for mark in outcome.marks]
    outcome.decided = outcome.decided and completed(prompt, outcome.decided, presets)
