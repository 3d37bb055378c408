"""Looking over the key points that feedback sheets print, a few essays to a page."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from essaygrader.autoscore.labels import COVERAGE
from essaygrader.exams.models import Prompt
from essaygrader.pages.lookups import teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.results.key_points import (
    Confirmation,
    basis_of,
    confirm_points,
    load_confirmed,
    load_key_points,
)
from essaygrader.results.rows import EssayRow, load_rows, load_texts

ESSAYS_REVIEWED_AT_ONCE = 10


def review_key_points(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    if request.method == "POST" and _save_review(request, prompt):
        return _onward(request, prompt)
    key_points = load_key_points([prompt])
    points = key_points[prompt.pk]
    rows = [row for row in load_rows(prompt, request.user) if row.outcome and row.outcome.is_markable]
    confirmed = load_confirmed((row.outcome for row in rows if row.outcome), key_points)
    page = _page_to_review(request, rows, [row.essay_id in confirmed for row in rows])
    texts = load_texts(page)
    context = {
        "prompt": prompt,
        "page": page,
        "cards": [_card(row, texts, points, confirmed, request.POST) for row in page],
        "has_points": bool(points),
        "coverages": COVERAGE,
        "confirmed_count": len(confirmed),
        "essay_count": len(rows),
    }
    return render(request, "teacher/returning/key_points.html", context)


def _page_to_review(request: Request, rows: Sequence[EssayRow], confirmed: list[bool]) -> Page:
    """One essay if it is named; else the page that is asked for, or the first with work left."""
    if "essay" in request.GET:
        return Paginator([row for row in rows if str(row.essay_id) == request.GET["essay"]], 1).get_page(1)
    first_left = confirmed.index(False) if False in confirmed else 0
    number = request.GET.get("page") or first_left // ESSAYS_REVIEWED_AT_ONCE + 1
    return Paginator(rows, ESSAYS_REVIEWED_AT_ONCE).get_page(number)


def _card(
    row: EssayRow,
    texts: Mapping[int | None, str],
    points: Sequence[str],
    confirmed: Mapping[int, list[str]],
    posted: Mapping[str, Any],
) -> dict[str, Any]:
    """Its choices start from what was just posted, else what was confirmed, else the machine's reading."""
    assert row.outcome
    essay_id, basis, score = row.outcome.essay_id, basis_of(row.outcome, points), row.machine
    suggested = score.coverage if score and not score.is_stale and len(score.coverage) == len(points) else ()
    was_posted = posted.get(f"basis-{essay_id}") == basis
    chosen = _posted_coverage(posted, essay_id, len(points)) if was_posted else confirmed.get(essay_id, suggested)
    return {
        "row": row,
        "text": texts.get(essay_id, ""),
        "basis": basis,
        "is_confirmed": essay_id in confirmed,
        "is_suggested": bool(suggested),
        "is_ticked": not was_posted or f"confirm-{essay_id}" in posted,
        "points": list(zip_longest(points, chosen)),
    }


def _posted_coverage(posted: Mapping[str, Any], essay_id: int, count: int) -> list[str]:
    return [posted.get(f"point-{essay_id}-{index}", "") for index in range(count)]


def _save_review(request: Request, prompt: Prompt) -> bool:
    """Saves what it can, and says whether that was everything."""
    posted, confirmations, incomplete = request.POST, {}, 0
    count = len(load_key_points([prompt])[prompt.pk])
    for essay_id in prompt.essays.values_list("pk", flat=True):
        if basis := posted.get(f"basis-{essay_id}"):
            coverage = _posted_coverage(posted, essay_id, count)
            if f"confirm-{essay_id}" not in posted or not any(coverage):
                confirmations[essay_id] = Confirmation(basis, None)
            elif COVERAGE.keys() >= set(coverage):
                confirmations[essay_id] = Confirmation(basis, coverage)
            else:
                incomplete += 1
    outdated = len(confirm_points(prompt, confirmations, request.user))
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
    return not (outdated or incomplete)


def _onward(request: Request, prompt: Prompt) -> HttpResponse:
    messages.success(request, _("The key points were saved."))
    if re.fullmatch("[0-9]+", essay_id := request.GET.get("essay", "")):
        return redirect("teacher:essay", essay_id)
    if (following := request.POST.get("next_page", "")).isdecimal():
        return redirect(reverse("teacher:key_points", args=[prompt.pk], query={"page": following}))
    return redirect("teacher:exports", prompt.exam_id)
