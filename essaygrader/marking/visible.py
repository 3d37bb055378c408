"""Outcomes as one person may see them. Every page and export starts here, and so is blind by construction."""

from collections.abc import Callable, Iterable, Sequence

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.marking.policy import Right, Viewer, assignments_of, viewers_of
from essaygrader.marking.trusted import load_trusted_outcomes


def load_outcomes(prompts: Iterable[Prompt], user: User, only: Sequence[int] | None = None) -> list[Outcome]:
    """The prompts' essays (or `only` those ids), by prompt and student id, in four queries at most.

    Someone with no role in an exam gets none of its essays. The prompts should have their exams loaded.
    """
    return [_withhold(outcome, viewer) for viewer, outcome in _load(prompts, user, only)]


def essays_where(
    holds: Callable[[Viewer, Outcome], bool], prompts: Iterable[Prompt], user: User, only: Sequence[int] | None = None
) -> set[int]:
    """The ids of the essays for which one of the policy's predicates holds."""
    return {outcome.essay_id for viewer, outcome in _load(prompts, user, only) if holds(viewer, outcome)}


def essays_with_visible_marks(prompts: Iterable[Prompt], user: User, only: Sequence[int] | None = None) -> set[int]:
    """For what tells of marks without being an outcome, such as the history or a list of what would change."""
    return essays_where(Viewer.sees_marks, prompts, user, only)


def sees_marks_of_deleted_essays(user: User, exam: Exam) -> bool:
    """A deleted essay may have been uploaded again, and be among those that they have yet to mark."""
    return bool(exam.locked_at) or not assignments_of(user).filter(essay__prompt__exam=exam).unconfirmed().exists()


def _load(prompts: Iterable[Prompt], user: User, only: Sequence[int] | None) -> list[tuple[Viewer, Outcome]]:
    prompts = list(prompts)
    viewers = viewers_of(user, {prompt.exam_id for prompt in prompts})
    outcomes = load_trusted_outcomes((prompt for prompt in prompts if prompt.exam_id in viewers), only)
    return [(viewers[outcome.prompt.exam_id], outcome) for outcome in outcomes]


def _withhold(outcome: Outcome, viewer: Viewer) -> Outcome:
    outcome.shows_machine_score = viewer.sees_machine_score(outcome)
    if not viewer.sees_student(outcome):
        outcome.code = outcome.name = ""
    if not viewer.sees_marks(outcome):
        return _without_marks(outcome, keeps_deduction=Right.TEACH in viewer.rights)
    if not viewer.sees_comments(outcome):
        outcome.marks = [mark._replace(comment="") for mark in outcome.marks]
    if Right.TEACH not in viewer.rights:
        outcome.trial_marks = []
    return outcome


def _without_marks(outcome: Outcome, keeps_deduction: bool) -> Outcome:
    """Built afresh from what is safe, so that a field added to Outcome is withheld until it is named here."""
    return Outcome(
        prompt=outcome.prompt,
        essay_id=outcome.essay_id,
        student_id=outcome.student_id,
        code=outcome.code,
        name=outcome.name,
        characters=outcome.characters,
        revision=outcome.revision,
        is_model_answer=outcome.is_model_answer,
        is_unchecked=outcome.is_unchecked,
        deduction=outcome.deduction if keeps_deduction else None,
        status=Status.HIDDEN,
        shows_machine_score=False,
    )
