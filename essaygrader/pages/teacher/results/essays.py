"""A prompt's table of essays, and the page of one essay."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render

from essaygrader.autoscore.inputs import machine_axes
from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.reasons import essay_reasons
from essaygrader.exams.rubric import Axis
from essaygrader.exams.scheme import TICKS
from essaygrader.marking import piles
from essaygrader.marking.marks import fitting, on_record
from essaygrader.marking.models import SecondReading
from essaygrader.marking.outcomes import Status
from essaygrader.marking.shelf import marks_set_aside
from essaygrader.pages.lookups import teachers_essay, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.results.table_query import SELECTIONS, TableQuery, is_far
from essaygrader.results.agreement.reasons import Reason
from essaygrader.results.agreement.statistics import headline
from essaygrader.results.missed_points import missed_key_points
from essaygrader.results.rows import EssayRow, load_rows, load_texts, seat_names

ROWS_PER_PAGE = 100
EXCERPT_LENGTH = 60


def essay_table(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    [progress] = progress_of([prompt])
    query = TableQuery(prompt, request.GET)
    axis, rows = query.shown_axis, load_rows(prompt, request.user)
    page = Paginator(query.sort_rows(query.filter_rows(rows)), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    outcomes = [row.outcome for row in rows if row.outcome]
    machine = {row.outcome.essay_id: row.machine for row in rows if row.outcome and row.machine}
    statuses = [row.status for row in rows]
    seats = seat_names([prompt], rows)
    has_second = len(seats) > 1
    figures = headline(outcomes, machine, axis)
    # Alone in a class, a teacher's mark is the final score, and was given with the machine's in view.
    is_alone = prompt.exam.is_weekly and not has_second
    seats = {} if is_alone else seats
    unlikely = {Status.HIDDEN} if has_second else {Status.HIDDEN, Status.DISPUTED, Status.IN_PROGRESS}
    is_ticked = prompt.scheme.key_points and any(outcome.means_so_far and not outcome.is_credit for outcome in outcomes)
    missed = missed_key_points([prompt], outcomes, machine) if is_ticked else []
    examples = {example.essay_id for point in missed for example in point.examples}
    texts = load_texts([*page, *(row for row in rows if row.essay_id in examples)])
    context = {
        "prompt": prompt,
        "missed": missed,
        "texts": texts,
        "progress": progress,
        "query": query,
        "axis": axis,
        "order": query.order,
        "page": page,
        "lines": [
            {"row": row, "excerpt": texts.get(row.essay_id, "")[:EXCERPT_LENGTH], **_scores(row, axis, seats)}
            for row in page
        ],
        "headline": figures if has_second else [] if is_alone and not figures.machine.n else [figures.machine],
        "essay_count": len(outcomes),
        "settled_count": sum(outcome.is_settled for outcome in outcomes),
        "disputed_count": statuses.count(Status.DISPUTED),
        "hidden_count": statuses.count(Status.HIDDEN),
        "statuses": [status for status in Status if status not in unlikely or status in statuses],
        "selections": SELECTIONS,
        "has_names": any(row.student.name for row in rows),
        "has_second": has_second,
        "seats": [(f"rater{seat}", name) for seat, name in seats.items()],
        "has_machine": prompt.has_scoring_basis and axis in machine_axes(prompt, prompt.method),
        "mine": piles.progress(piles.pile(request.user, prompt)),
    }
    return render(request, "teacher/results/essays.html", context)


def essay_page(request: Request, essay_id: int) -> HttpResponse:
    essay = teachers_essay(request, essay_id)
    prompt = essay.prompt
    [progress] = progress_of([prompt])
    query, rows = TableQuery(prompt, request.GET), load_rows(prompt, request.user)
    by_essay = {row.essay_id: row for row in rows}
    if not (row := by_essay.get(essay.pk)) or not (outcome := row.outcome):
        raise Http404
    score, seats = row.machine, seat_names([prompt], [row])
    previous, following = _neighbours(row, rows, query)
    call = SecondReading.objects.filter(essay=essay).first() if outcome.second_needed else None
    context = {
        "prompt": prompt,
        "progress": progress,
        "essay": essay,
        "row": row,
        "outcome": outcome,
        "score": score,
        "reasons": essay_reasons(essay, score),
        "is_hidden": outcome.is_hidden,
        "to_mark": piles.pile(request.user, prompt).to_do().exists(),
        "lines": [
            {"axis": axis, "points": outcome.parts.get(axis.key), **_scores(row, axis, seats)}
            for axis in prompt.listed_axes
        ],
        "set_aside": [
            (mark, on_record(prompt.axes, fitting(prompt.axes, mark.scores))["scores"])
            for mark in (marks_set_aside(essay.pk) if outcome.is_markable else ())
        ],
        "seats": seats.values(),
        "second_reasons": [Reason(code).label for code in call.reasons] if call else [],
        "previous": previous,
        "next": following,
        "twin": by_essay.get(score.twin_id) if score and score.twin_id else None,
    }
    return render(request, "teacher/results/essay.html", context)


def _scores(row: EssayRow, axis: Axis, seats: Iterable[int]) -> dict[str, Any]:
    key, machine = axis.key, row.machine
    final, mean = row.final.get(key), row.outcome.means.get(key) if row.outcome else None
    by_seat, suggested = [row.marks(seat).get(key) for seat in seats], machine.scores.get(key) if machine else None
    if axis.follows == TICKS or not axis.is_required:  # These are not rounded, and have no value but the score.
        *marks, agreed, ticked = (None if each is None else axis.written(each) for each in (*by_seat, mean, suggested))
        exact = {"mean": None, "value": None, "is_far": is_far(row, axis)}
        return {"by_seat": marks, "final": agreed, "machine": ticked, **exact}
    return {
        "by_seat": by_seat,
        "final": final,
        "mean": None if mean == final else mean,
        "machine": suggested,
        "value": machine.values.get(key) if machine else None,
        "uncertainty": machine.uncertainties.get(key) if machine else None,
        "is_far": is_far(row, axis),
    }


def _neighbours(row: EssayRow, rows: Sequence[EssayRow], query: TableQuery) -> tuple[EssayRow | None, EssayRow | None]:
    """In the table that the teacher came from, even if this essay has since dropped out of its filter."""
    kept = {each.essay_id for each in query.filter_rows(rows)} | {row.essay_id}
    line = [None, *query.sort_rows(each for each in rows if each.outcome and each.essay_id in kept), None]
    index = next(index for index, each in enumerate(line) if each is row)
    return line[index - 1], line[index + 1]
