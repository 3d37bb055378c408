"""The rater's screen. Its script saves through `save`, and swaps in what `_sheet` gives."""

import hashlib
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from essaygrader.autoscore.reasons import essay_reasons
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.marking import piles
from essaygrader.marking.anchors import anchors_for
from essaygrader.marking.drafts import (
    MAX_COMMENT_CHARACTERS,
    Intent,
    OutdatedScreenError,
    SavedElsewhereError,
    Showing,
    note_shown,
    save_work,
    starting_scores,
)
from essaygrader.marking.marks import fitting, is_complete
from essaygrader.marking.models import Assignment, AssignmentQuerySet
from essaygrader.marking.phrases import MOST_PHRASES, forget_phrase, keep_phrase, phrases_of
from essaygrader.marking.points import completed, worths
from essaygrader.marking.policy import Right, may
from essaygrader.marking.red_pen import MAX_REMARK_CHARACTERS, MOST_REMARKS
from essaygrader.marking.ticking import ticked_on_earlier_text
from essaygrader.pages.lookups import raters_assignment, raters_prompt, raters_seat
from essaygrader.pages.rater.forms import PhraseForm, SaveForm
from essaygrader.pages.request import Request
from essaygrader.results.suggestions import suggestion_for, wrong_character_offers


@require_safe
def start(request: Request, prompt_id: int) -> HttpResponse:
    prompt = raters_prompt(request, prompt_id)
    following = None if prompt.exam.locked_at else piles.next_to_mark(piles.pile(request.user, prompt))
    return redirect("rater:mark", following) if following else redirect("rater:pile", prompt.pk)


@require_safe
def pile(request: Request, prompt_id: int) -> HttpResponse:
    prompt = raters_prompt(request, prompt_id)
    exam = prompt.exam
    every_pile = piles.piles_of(request.user, list(exam.prompts.all()))
    seen = piles.pile(request.user, prompt).filter(Q(opened_at__isnull=False) | Q(scores__isnull=False))
    ordered = seen.select_related("essay__student").order_by("-is_held", piles.LATEST_FIRST, "token")
    page = Paginator(ordered, 50).get_page(request.GET.get("page"))
    context = {
        "prompt": prompt,
        "exam": exam,
        "page": page,
        "rows": [(each, _listed_scores(each, prompt)) for each in page],
        "progress": next((each for each in every_pile if each.prompt == prompt), piles.Tally()),
        "next_pile": next((each for each in every_pile if each.left and each.prompt != prompt), None),
        "teaches": may(request.user, Right.TEACH, exam),
    }
    return render(request, "rater/pile.html", context)


@require_safe
def mark(request: Request, token: UUID) -> HttpResponse:
    assignment = raters_assignment(request, token)
    prompt = assignment.essay.prompt
    theirs = piles.pile_around(assignment)
    sheet = _sheet(request, assignment, theirs, previous=piles.opened_before(theirs, assignment))
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"next": sheet})
    context = {
        "prompt": prompt,
        "exam": prompt.exam,
        "sheet": sheet,
        "state": sheet["state"],
        **_phrases(request, prompt.exam),
        "worths": worths(prompt) if prompt.scheme else None,
        "shows_passage": prompt.scheme.key_points and prompt.reference,
        "most_remarks": MOST_REMARKS,
        "max_remark": MAX_REMARK_CHARACTERS,
        "max_comment": MAX_COMMENT_CHARACTERS,
        "token": token,
    }
    return render(request, "rater/mark.html", context)


@require_POST
def save(request: Request, token: UUID) -> HttpResponse:
    if request.POST.get("rater", str(request.user.pk)) != str(request.user.pk):
        # Someone else has logged in on this browser. A 404 would make the screen give up its unsaved work.
        return HttpResponse(status=403)
    seat = raters_seat(request, token)
    form = SaveForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    work, theirs = form.save, piles.pile_around(seat)
    changes_mark, moves_on = work.intent is Intent.CONFIRM and seat.scores is not None, work.intent is not Intent.DRAFT
    beside_suggestion = changes_mark and bool(suggestion_for(request.user, raters_assignment(request, token).essay))
    # It is chosen before the exam is held, because the other raters wait for whatever is done meanwhile.
    chosen = piles.next_to_mark(theirs, after=seat) if moves_on else None
    try:
        assignment = save_work(seat, work, beside_suggestion, opens=chosen)
    except OutdatedScreenError:
        return JsonResponse({"problem": "outdated"}, status=409)
    except SavedElsewhereError as error:
        return JsonResponse({"problem": "elsewhere", "stored": _stored(error.assignment)}, status=409)
    answer: dict[str, Any] = {"stored": _stored(assignment)}
    if moves_on:
        prompt = assignment.essay.prompt
        # The essays may have been shared out afresh while this save waited for its turn.
        following = _to_show(chosen, prompt) or _to_show(piles.next_to_mark(theirs), prompt)
        answer["next"] = following and _sheet(request, following, theirs, previous=token)
    return JsonResponse(answer)


def _to_show(token: UUID | None, prompt: Prompt) -> Assignment | None:
    seats = Assignment.objects.select_related("essay__student", "essay__decision")
    for seat in seats.filter(token=token) if token else ():
        seat.essay.prompt = prompt
        return seat
    return None


@require_POST
def phrases(request: Request, prompt_id: int) -> HttpResponse:
    exam = raters_prompt(request, prompt_id).exam
    form = PhraseForm(request.POST)
    if not form.is_valid():
        raise Http404
    if form.cleaned_data["forget"]:
        forget_phrase(exam, request.user, form.cleaned_data["forget"])
    else:
        keep_phrase(exam, request.user, form.cleaned_data["comment"].strip(), form.cleaned_data["share"])
    return render(request, "rater/_phrases.html", {"prompt_id": prompt_id, **_phrases(request, exam)})


def _phrases(request: Request, exam: Exam) -> dict[str, Any]:
    found = phrases_of(exam, request.user)
    return {
        "phrases": found,
        "is_full": sum(phrase.author_id == request.user.pk for phrase in found) >= MOST_PHRASES,
        "has_team": exam.raters.count() > 1,
        "teaches": may(request.user, Right.TEACH, exam),
    }


def _sheet(
    request: Request, assignment: Assignment, theirs: AssignmentQuerySet, previous: UUID | None
) -> dict[str, Any]:
    """Everything on the screen that belongs to one essay. Asking for it counts as showing the essay."""
    essay, prompt = assignment.essay, assignment.essay.prompt
    suggestion = suggestion_for(request.user, essay)
    reasons = essay_reasons(essay, suggestion)
    ticks, keys = suggestion.ticks if suggestion else {}, [point.key for point in prompt.scheme.key_points]
    if not prompt.exam.locked_at:
        note_shown(
            Showing(assignment, suggestion is not None, {key: ticks[key].tick if ticks else None for key in keys})
        )
    unticked = [key for key in keys if key not in fitting(prompt.axes, assignment.work["scores"])]
    # In an essay that has come back, the key points that are new to it stand out too.
    unsure = {key for key in unticked if assignment.essay_revision or (ticks and ticks[key].is_unsure)}
    outdated = ticked_on_earlier_text(assignment)
    suggested = fitting(prompt.rubric_axes, suggestion.scores) if suggestion else {}
    context = {
        "assignment": assignment,
        "essay": essay,
        "prompt": prompt,
        "exam": prompt.exam,
        "progress": piles.progress(theirs),
        "anchors": anchors_for(request.user, prompt),
        "suggestion": suggestion,
        "reasons": reasons,
        "suggested": [(axis, suggested[axis.key]) for axis in prompt.axes if axis.key in suggested],
        "has_outdated_ticks": bool(outdated),
        "is_decided": hasattr(essay, "decision") and essay.decision.scores is not None,
    }
    return {
        "parts": {part: render_to_string(f"rater/_{part}.html", context) for part in ("essay", "anchors", "progress")},
        "state": {
            "url": reverse("rater:mark", args=[assignment.token]),
            "previous": previous and reverse("rater:mark", args=[previous]),
            "essayRevision": essay.revision,
            "presets": essay.presets,
            "layout": _layout(prompt),
            "suggested": suggested,
            "unsure": [key for key in keys if key in unsure | outdated],
            "whys": _whys(essay),
            "offers": wrong_character_offers(prompt, reasons),
            "stored": _stored(assignment),
        },
    }


def _layout(prompt: Prompt) -> str:
    """Stands for all that the screen keeps from one essay to the next. When it differs, the page is loaded afresh."""
    kept = prompt.axes, str(prompt), prompt.question, prompt.model_answers, prompt.key_points, prompt.reference_id
    return hashlib.sha256(repr((kept, prompt.points)).encode()).hexdigest()[:16]


def _stored(assignment: Assignment) -> dict[str, Any]:
    is_confirmed = assignment.scores is not None and assignment.draft is None
    facts = {"revision": assignment.revision, "isConfirmed": is_confirmed, "isDraft": assignment.draft is not None}
    return {**assignment.work, "scores": starting_scores(assignment), **facts}


def _whys(essay: Essay) -> dict[str, str]:
    """By penalty, what makes its rule apply to this essay."""
    found = {}
    for penalty in essay.prompt.scheme.penalties:
        if essay.presets[penalty.key]:
            missing = "、".join(penalty.missing_terms(essay.checked_text))
            cause = missing or gettext("%(count)d characters") % {"count": essay.characters}
            found[penalty.key] = gettext("By rule: %(cause)s") % {"cause": cause}
    return found


def _listed_scores(seat: Assignment, prompt: Prompt) -> list[float | str | None]:
    """For the columns of the rater's list: the total under a scheme, and each axis that they must fill in."""
    seat.essay.prompt = prompt
    scores = fitting(prompt.axes, seat.work["scores"])
    if is_complete(prompt.axes, scores):
        scores = completed(prompt, scores, seat.essay.presets)
    return [axis.written(scores[axis.key]) if axis.key in scores else None for axis in prompt.reported_axes]
