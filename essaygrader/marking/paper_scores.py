"""Marks that were given on paper or in a spreadsheet, entered by the teacher in the raters' names."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam
from essaygrader.exams.rubric import Scores
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import every_seat
from essaygrader.marking.points import departures
from essaygrader.marking.visible import essays_with_visible_marks


@dataclass
class PaperMarks:
    """What entering the marks would do."""

    added: list[NewMark] = field(default_factory=list)
    replaced: list[NewMark] = field(default_factory=list)
    unchanged: int = 0
    seatless: list[Essay] = field(default_factory=list)
    """Essays that other raters have already begun, leaving no seat for a rater of the paper."""
    displaced: list[int] = field(default_factory=list)
    """Assignments, not yet begun, that give way to whoever really marked the essay."""


def plan_paper_marks(exam: Exam, marks: Mapping[Essay, Mapping[int, Scores]], viewer: User) -> PaperMarks:
    """`marks` has each essay's scores by rater id. The essays should have their prompts and students loaded."""
    seats: dict[int, dict[int, Assignment]] = defaultdict(dict)
    for seated in Assignment.objects.filter(essay__prompt__exam=exam):
        seats[seated.essay_id][seated.seat] = seated
    visible = essays_with_visible_marks(exam.prompts.all(), viewer)

    plan = PaperMarks()
    for essay, by_rater in marks.items():
        taken = seats[essay.pk]
        for rater_id, scores in by_rater.items():
            assignment = next((each for each in taken.values() if each.rater_id == rater_id), None)
            if assignment is None:
                idle = [seat for seat, each in taken.items() if _is_idle(each) and each.rater_id not in by_rater]
                seat = next(iter(sorted(idle) + [seat for seat in every_seat(exam) if seat not in taken]), None)
                if seat is None:
                    plan.seatless.append(essay)
                    continue
                if seat in taken:
                    plan.displaced.append(taken[seat].pk)
                assignment = taken[seat] = Assignment(rater_id=rater_id, seat=seat)
            # To call a hidden mark unchanged would tell the viewer what it is.
            if departures(scores, essay.presets) == assignment.scores and essay.pk in visible:
                plan.unchanged += 1
            else:
                assignment.essay = essay
                mark = NewMark(assignment, **assignment.work)._replace(scores=scores)
                (plan.added if _is_idle(assignment) else plan.replaced).append(mark)
    return plan


def enter_paper_marks(exam: Exam, plan: PaperMarks, actor: User) -> None:
    """Call it in the same `changing` as `plan_paper_marks`."""
    by_prompt = defaultdict(list)
    for mark in plan.added + plan.replaced:
        by_prompt[mark.assignment.essay.prompt].append(mark)
    with changing(exam.pk):
        Assignment.objects.filter(pk__in=plan.displaced).delete()
        for prompt, new_marks in by_prompt.items():
            confirm_marks(prompt, new_marks, actor)


def _is_idle(assignment: Assignment) -> bool:
    return assignment.scores is None and assignment.draft is None
