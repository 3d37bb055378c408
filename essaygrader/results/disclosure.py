"""A sheet of one candidate's scores and nothing else, for a disclosure request (成績開示).

The history keeps each sheet as it was issued, so that it can be shown again whatever has changed since.
"""

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Student
from essaygrader.history.models import Action, Event
from essaygrader.results.figures import figure, out_of
from essaygrader.results.ranking import rankings, totals_of
from essaygrader.results.rows import EssayRow, load_records


class NoTotalError(Exception):
    """The candidate's total is not final."""


class NoRankError(Exception):
    """Someone else's total is not final, so the rank may yet change."""


def disclose(
    exam: Exam, student: Student, actor: User, *, with_prompts: bool, with_axes: bool, rank_within: str | None
) -> Event:
    """`rank_within` is a column of the roster, "" for the rank among everyone, or None for no rank."""
    prompts = list(exam.prompts.all())
    totals = totals_of(exam, prompts, load_records(prompts, actor, machine=False))
    lists = rankings(totals.places, rank_within or "")
    ranking, place = next((one, each) for one in lists for each in one.places if each.record.student.id == student.pk)
    if place.total is None or place.awaits_reading:
        raise NoTotalError
    lines = [line for row in place.record.rows if with_prompts or with_axes for line in _lines(row, with_axes)]
    lines.append((totals.heading, out_of(place.total, totals.full)))
    if rank_within is not None:
        if ranking.unfinished:
            raise NoRankError
        rank = _("%(rank)d of %(count)d") % {"rank": place.rank, "count": len(ranking.totals)}
        lines.append((f"{_('Rank')} {ranking.group}".strip(), rank))
    sheet = {"student": student.pk, "code": student.code, "name": student.name, "title": exam.title, "lines": lines}
    after = {"disclosed": ", ".join(label for label, _value in lines), "sheet": sheet}
    return Event.objects.create(
        exam_id=exam.pk, actor=actor, action=Action.DISCLOSED, subject=student.code, after=after
    )


def _lines(row: EssayRow, with_axes: bool) -> list[tuple[str, str]]:
    """A prompt's points, and with the axes the parts that add up to them."""
    prompt, outcome = row.prompt, row.outcome
    lines = [(prompt.label, out_of(row.points, prompt.full_points))]
    if with_axes and outcome and (parts := outcome.parts):
        shown = [(axis.name, parts[axis.key]) for axis in prompt.axes if axis.is_required or parts[axis.key]]
        shown += [(_("Deduction"), -outcome.deduction)] if outcome.deduction else []
        lines += [(f"{prompt.label} {name}", figure(points)) for name, points in shown]
    return lines
