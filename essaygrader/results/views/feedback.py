"""Feedback sheets, and confirming the key points that they print."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from essaygrader.accounts.access import Request
from essaygrader.autoscore.wording import COVERAGE
from essaygrader.exams.access import teachers_exam, teachers_prompt
from essaygrader.exams.models import Prompt
from essaygrader.results.key_points import (
    Verdict,
    basis_of,
    can_be_reviewed,
    confirm_points,
    load_confirmed,
    load_key_points,
)
from essaygrader.results.rows import Row, load_candidates, load_rows, load_texts
from essaygrader.results.sheets import Choices, build_sheets, legends

ESSAYS_PRINTED_AT_ONCE = 400
ESSAYS_REVIEWED_AT_ONCE = 10


def sheets(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    asked, prompts = request.GET, list(exam.prompts.all())
    printed = [prompt for prompt in prompts if str(prompt.number) in asked.getlist("prompt")] or prompts
    choices = Choices(*(name in asked.getlist("show") for name in Choices._fields)) if "show" in asked else Choices()
    students = load_candidates(exam.students.all())
    if "student" in asked:
        students = [student for student in students if str(student.id) == asked["student"]]
    else:
        students = [student for student in students if student.attended]
    page = Paginator(students, max(1, ESSAYS_PRINTED_AT_ONCE // max(1, len(printed)))).get_page(asked.get("page"))
    built = build_sheets(printed, list(page), request.user, choices)
    context = {
        "exam": exam,
        "prompts": prompts,
        "printed": printed,
        "choices": choices,
        "page": page,
        "sheets": built,
        "unfinished_count": sum(sheet.is_unfinished for sheet in built),
        "legend": render_to_string("results/_legend.html", {"legends": legends(printed)}),
    }
    return render(request, "results/sheets.html", context)


def review_key_points(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    if request.method == "POST":
        return _save_review(request, prompt)
    key_points = load_key_points([prompt])
    points = key_points[prompt.pk]
    rows = [row for row in load_rows(prompt, request.user) if row.outcome and can_be_reviewed(row.outcome)]
    confirmed = load_confirmed((row.outcome for row in rows if row.outcome), key_points)
    page = _page_to_review(request, rows, [row.essay_id in confirmed for row in rows])
    texts = load_texts(page)
    cards = []
    for row in page:
        assert row.outcome
        shown = confirmed.get(row.outcome.essay_id) or _suggestion(row, points)
        cards.append(
            {
                "row": row,
                "text": texts.get(row.essay_id, ""),
                "basis": basis_of(row.outcome, points),
                "is_confirmed": row.essay_id in confirmed,
                "is_suggested": bool(shown),
                "points": list(zip(points, shown or [""] * len(points), strict=True)),
            }
        )
    context = {
        "prompt": prompt,
        "page": page,
        "cards": cards if points else [],
        "has_points": bool(points),
        "coverages": COVERAGE,
        "confirmed_count": len(confirmed),
        "essay_count": len(rows),
    }
    return render(request, "results/key_points.html", context)


def _page_to_review(request: Request, rows: Sequence[Row], confirmed: list[bool]) -> Page:
    """One essay if it is named; else the page that is asked for, or the first with work left."""
    if "essay" in request.GET:
        return Paginator([row for row in rows if str(row.essay_id) == request.GET["essay"]], 1).get_page(1)
    first_left = confirmed.index(False) if False in confirmed else 0
    number = request.GET.get("page") or first_left // ESSAYS_REVIEWED_AT_ONCE + 1
    return Paginator(rows, ESSAYS_REVIEWED_AT_ONCE).get_page(number)


def _suggestion(row: Row, points: Sequence[str]) -> Sequence[str]:
    score = row.machine
    return score.coverage if score and not score.is_stale and len(score.coverage) == len(points) else ()


def _save_review(request: Request, prompt: Prompt) -> HttpResponse:
    posted, verdicts, incomplete = request.POST, {}, 0
    count = len(load_key_points([prompt])[prompt.pk])
    for essay_id in prompt.essays.values_list("pk", flat=True):
        if basis := posted.get(f"basis-{essay_id}"):
            coverage = [posted.get(f"point-{essay_id}-{index}", "") for index in range(count)]
            if f"confirm-{essay_id}" not in posted:
                verdicts[essay_id] = Verdict(basis, None)
            elif COVERAGE.keys() >= set(coverage):
                verdicts[essay_id] = Verdict(basis, coverage)
            else:
                incomplete += 1
    outdated = len(confirm_points(prompt, verdicts, request.user))
    if outdated:
        changed = ngettext(
            "%(count)d essay was not confirmed, because it or the key points changed meanwhile.",
            "%(count)d essays were not confirmed, because they or the key points changed meanwhile.",
            outdated,
        )
        messages.warning(request, changed % {"count": outdated})
    if incomplete:
        unanswered = ngettext(
            "%(count)d essay was not confirmed, because a key point was left unanswered.",
            "%(count)d essays were not confirmed, because a key point was left unanswered.",
            incomplete,
        )
        messages.warning(request, unanswered % {"count": incomplete})
    if outdated or incomplete:
        return redirect(request.get_full_path())
    messages.success(request, _("The key points were saved."))
    if "essay" in request.GET and verdicts:
        return redirect("results:essay", next(iter(verdicts)))
    if (following := posted.get("next_page", "")).isdecimal():
        return redirect(reverse("results:key_points", args=[prompt.pk], query={"page": following}))
    return redirect("results:exports", prompt.exam_id)
