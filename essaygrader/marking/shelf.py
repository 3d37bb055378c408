"""Confirmed marks that do not count as they were given. They wait here, so that no change of the rules deletes one."""

from collections.abc import Iterable, Sequence

from essaygrader.marking.models import Assignment, ShelvedMark
from essaygrader.marking.outcomes import Mark


def shelve(assignments: Sequence[Assignment], *, may_return: bool) -> None:
    """Keep a copy of each of these confirmed marks. A copy that is there already is the older and fuller one."""
    copies = [
        ShelvedMark(
            essay_id=each.essay_id,
            rater_id=each.rater_id,
            mark={name: getattr(each, name) for name in Mark._fields},
            may_return=may_return,
        )
        for each in assignments
    ]
    ShelvedMark.objects.bulk_create(copies, ignore_conflicts=True)


def reopen(assignment: Assignment, settled: Iterable[str] = ()) -> None:
    """Turn a shelved mark into its rater's draft, in which these axes need no second look. The caller saves it."""
    assignment.settled = dict.fromkeys(settled, assignment.essay_revision)
    assignment.draft = assignment.work
    assignment.scores, assignment.comment, assignment.feedback, assignment.remarks = None, "", "", []
    assignment.revision += 1


def marks_set_aside(essay_id: int) -> list[Mark]:
    """Those whose raters have no confirmed mark for the essay now."""
    counting = Assignment.objects.filter(essay=essay_id).confirmed().values("rater")
    rows = ShelvedMark.objects.filter(essay=essay_id).exclude(rater__in=counting).order_by("pk")
    return [Mark(**row.mark) for row in rows]
