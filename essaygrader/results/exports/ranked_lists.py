"""Ranked lists as a workbook: a sheet for each group, and one of their distributions."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.writing import write_xlsx
from essaygrader.results.cut_offs import Line
from essaygrader.results.exports.tables import rounded
from essaygrader.results.ranking import Ranking, Totals
from essaygrader.results.rows import detail_names


def ranked_workbook(
    exam: Exam,
    prompts: Sequence[Prompt],
    totals: Totals,
    lists: Mapping[str, tuple[Ranking, Line | None]],
    with_names: bool,
) -> bytes:
    """`lists` is by title."""
    sheets = {title: _rows(exam, prompts, totals, *each, with_names) for title, each in lists.items()}
    bands = {title: ranking.bands(totals.full) for title, (ranking, _line) in lists.items()}
    spread: list[list[object]] = [[_("From (points)"), _("Below (points)"), *bands]]
    spread += [[row[0].low, row[0].high, *(band.students for band in row)] for row in zip(*bands.values(), strict=True)]
    spread[-1][1] = None  # Full marks are in the top band.
    title = _("Distribution")
    return write_xlsx(sheets | {f"{title} " if title in sheets else title: spread})


def _rows(
    exam: Exam, prompts: Sequence[Prompt], totals: Totals, ranking: Ranking, line: Line | None, with_names: bool
) -> list[list[object]]:
    # A roster's columns may hold a name's reading, or a school, so they are hidden with the names.
    details = detail_names(place.record.student for place in ranking.places) if with_names else []
    header = [_("Rank"), _("Tied"), exam.id_heading, *[_("Name")] * with_names, *details]
    header += [*(prompt.label for prompt in prompts), totals.heading, *totals.seats.values()]
    rows: list[list[object]] = [[*header, *[_("Above the line")] * bool(line), _("Note")]]
    for place in ranking.places:
        student = place.record.student
        cells: list[object] = [place.rank, _("Yes") if place.is_tied else None, student.code]
        cells += [*[student.name] * with_names, *map(student.details.get, details)]
        cells += map(rounded, [*place.points, place.total, *map(place.total_by, totals.seats)])
        if line:
            cells.append(_("Yes") if place.total is not None and place.total >= line.points else None)
        awaited = _("Awaits a further reading") if place.awaits_reading else None
        rows.append([*cells, str(place.obstacle.label) if place.obstacle else awaited])
    return rows
