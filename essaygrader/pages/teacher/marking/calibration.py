"""Calibration (目合わせ), and how each rater leans once marking is under way."""

from itertools import pairwise
from statistics import fmean
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from essaygrader.exams.locking import require_unlocked
from essaygrader.exams.ordering import natural
from essaygrader.marking import calibration
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_essay, teachers_exam, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.results.listing import searcher
from essaygrader.results.leanings import FEWEST_IN_STRETCH, NOTICEABLE, Drift, drifts, grids
from essaygrader.results.suggestions import spread_of

SUGGESTED = 5
ESSAYS_PER_PAGE = 50


@require_safe
def overview(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    prompts = list(exam.prompts.all())
    outcomes = load_outcomes(prompts, request.user)
    raters = {rater.user_id: str(rater.user) for rater in exam.raters.available().select_related("user")}
    found = grids(outcomes, raters, request.user)
    with_essays = {outcome.prompt.pk for outcome in outcomes}
    context = {
        "exam": exam,
        "prompts": [prompt for prompt in prompts if prompt.pk in with_essays],
        "grids": found,
        "has_raters": bool(raters),
        "to_agree": sum(each.is_in_use and not each.outcome.is_settled for grid in found for each in grid.papers),
        "charts": _charts([drift for drift in drifts(outcomes) if drift.stretches]),
        "fewest": FEWEST_IN_STRETCH,
    }
    return render(request, "teacher/marking/calibration.html", context)


def _charts(found: list[Drift]) -> list[dict[str, Any]]:
    """All on one scale, with positions in percent of the chart."""
    means = [[fmean(stretch) for stretch in drift.stretches] for drift in found]
    reach = max([3 * NOTICEABLE, *(abs(mean) for each in means for mean in each)])
    charts = []
    for drift, own in zip(found, means, strict=True):
        points = [(100 * (n + 0.5) / len(own), 50 - 50 * mean / reach) for n, mean in enumerate(own)]
        charts.append(
            {
                "drift": drift,
                "lean": f"{drift.lean:+z.1%}",
                "told": ", ".join(f"{mean:+z.0%}" for mean in own),
                "reach": f"{reach:.0%}",
                "band": (50 - 50 * NOTICEABLE / reach, 100 * NOTICEABLE / reach),
                "points": points,
                "segments": list(pairwise(points)),
            }
        )
    return charts


@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    require_unlocked(prompt.exam)
    eligible = calibration.eligible(prompt)
    ticked = [int(pk) for pk in request.POST.getlist("essay") if pk.isdecimal() and len(pk) < 19]
    if request.method == "POST":
        chosen = spread_of(prompt, eligible, SUGGESTED) if "suggest" in request.POST else ticked
        try:
            if calibration.add_papers(prompt, chosen, request.user):
                messages.success(request, _("Every rater now has these papers to mark."))
                return redirect("teacher:calibration", prompt.exam_id)
            messages.warning(request, _("Choose at least one essay that no one has begun to mark."))
        except calibration.TooManyPapersError:
            messages.warning(request, _("Use at most %(most)d papers at a time.") % {"most": calibration.MOST_PAPERS})
    search = request.GET.get("q", "").strip()
    matches = searcher(search)
    rows = [row for row in eligible.values_list("pk", "student__code", "text") if not search or matches(*row[1:])]
    page = Paginator(sorted(rows, key=lambda row: natural(row[1])), ESSAYS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"exam": prompt.exam, "prompt": prompt, "page": page, "search": search, "ticked": ticked}
    return render(request, "teacher/marking/calibration_papers.html", context | {"suggested": SUGGESTED})


@require_POST
def remove(request: Request, essay_id: int) -> HttpResponse:
    essay = teachers_essay(request, essay_id)
    calibration.remove_paper(essay, request.user)
    return redirect("teacher:calibration", essay.prompt.exam_id)


@require_POST
def open_marking(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    try:
        calibration.open_marking(exam, request.user)
    except calibration.NotAgreedError:
        messages.warning(request, _("First record the agreed scores of every paper, or take it out."))
    else:
        messages.success(request, _("Marking is open, and the essays are shared out."))
    return redirect("teacher:calibration", exam.pk)
