"""Ranked lists as a workbook: a sheet for each group, and one of their distributions."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.writing import write_xlsx
from essaygrader.results.cut_offs import Line
from essaygrader.results.exports.tables import rounded
from essaygrader.results.ranking import Ranking
from essaygrader.results.rows import detail_names, seat_names


def ranked_workbook(
    exam: Exam, prompts: Sequence[Prompt], lists: Mapping[str, tuple[Ranking, Line | None]], with_names: bool
) -> bytes:
    """`lists` is by title."""
    full = sum(prompt.full_points for prompt in prompts)
    sheets = {title: _rows(exam, prompts, ranking, line, with_names) for title, (ranking, line) in lists.items()}
    bands = {title: ranking.bands(full) for title, (ranking, _line) in lists.items()}
    spread: list[list[object]] = [[_("From (points)"), _("Below (points)"), *bands]]
    spread += [[row[0].low, row[0].high, *(band.students for band in row)] for row in zip(*bands.values(), strict=True)]
    spread[-1][1] = None  # Full marks are in the top band.
    title = _("Distribution")
    return write_xlsx(sheets | {f"{title} " if title in sheets else title: spread})


def _rows(
    exam: Exam, prompts: Sequence[Prompt], ranking: Ranking, line: Line | None, with_names: bool
) -> list[list[object]]:
    records = [place.record for place in ranking.places]
    seats = seat_names(prompts, (row for record in records for row in record.rows))
    # A roster's columns may hold a name's reading, or a school, so they are hidden with the names.
    details = detail_names(record.student for record in records) if with_names else []
    header = [_("Rank"), _("Tied"), exam.id_heading, *[_("Name")] * with_names, *details]
    header += [*(prompt.label for prompt in prompts), _("Total"), *seats.values()]
    rows: list[list[object]] = [[*header, *[_("Above the line")] * bool(line), _("Note")]]
    for place in ranking.places:
        student = place.record.student
        cells: list[object] = [place.rank, _("Yes") if place.is_tied else None, student.code]
        cells += [*[student.name] * with_names, *map(student.details.get, details)]
        cells += map(rounded, [*place.points, place.total, *map(place.total_by, seats)])
        if line:
            cells.append(_("Yes") if place.total is not None and place.total >= line.points else None)
        awaited = _("Awaits a further reading") if place.awaits_reading else None
        rows.append([*cells, str(place.obstacle.label) if place.obstacle else awaited])
    return rows
