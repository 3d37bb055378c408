"""One key point at a time (串刺し): a screenful of a rater's essays, ticked on that point alone."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from essaygrader.exams.models import Prompt
from essaygrader.exams.scheme import KeyPoint
from essaygrader.marking.drafts import Showing, note_shown, starting_scores
from essaygrader.marking.models import Assignment
from essaygrader.marking.ticking import (
    SCREENFUL,
    Shown,
    confirm_ticked,
    ready_to_confirm,
    seats_of,
    settle,
    settled_ticks,
    ticked_on_earlier_text,
)
from essaygrader.pages.lookups import raters_prompt
from essaygrader.pages.request import Request
from essaygrader.results.suggestions import PointReading, readings_for

SHOWN_WHOLE = 150
"""In characters. Of a longer essay, the sentence that the machine went by comes first."""


@require_http_methods(["GET", "HEAD", "POST"])
def key_points(request: Request, prompt_id: int) -> HttpResponse:
    """The key point that `point` names, or else the first with essays left. With `settled`, those already ticked."""
    prompt = raters_prompt(request, prompt_id)
    points = {point.key: point for point in prompt.scheme.key_points}
    if not points:
        return redirect("rater:pile", prompt.pk)
    if request.method == "POST":
        return _save(request, prompt)
    seats = seats_of(request.user, prompt)
    ticks = {seat: settled_ticks(seat, prompt, seat.essay.revision) for seat in seats}
    left = {key: [seat for seat in seats if key not in ticks[seat]] for key in points}
    named, reviews = request.GET.get("point", ""), "settled" in request.GET or bool(prompt.exam.locked_at)
    key = next((key for key in [named, *points] if key in points and (reviews or left[key])), None)
    context: dict[str, Any] = {
        "prompt": prompt,
        "exam": prompt.exam,
        "tabs": [(point, len(left[point.key])) for point in points.values()],
        "total": len(seats),
        "reviews": reviews,
    }
    if key is None:
        ready = len(ready_to_confirm(seats, prompt))
        context |= {"ready": ready, "unconfirmed": sum(seat.scores is None for seat in seats)}
        context["has_counted_penalties"] = any(not each.rule for each in prompt.scheme.penalties)
    elif reviews:
        done = sorted((seat for seat in seats if key in ticks[seat]), key=lambda seat: -ticks[seat][key])
        page = Paginator(done, SCREENFUL).get_page(request.GET.get("page"))
        context |= {"point": points[key], "page": page, "rows": [_row(seat, key, ticks[seat][key]) for seat in page]}
    else:
        context |= {"point": points[key], "rows": _screenful(request, prompt, points[key], left[key])}
    return render(request, "rater/key_points.html", context)


def _screenful(request: Request, prompt: Prompt, point: KeyPoint, seats: Sequence[Assignment]) -> list[dict[str, Any]]:
    readings = readings_for(request.user, prompt, point, [seat.essay for seat in seats], SCREENFUL)
    places = {essay_id: place for place, essay_id in enumerate(readings)}
    shown = sorted(seats, key=lambda seat: places.get(seat.essay_id, len(places)))[:SCREENFUL]
    offered = {pk: reading.tick for pk, reading in readings.items()}
    note_shown(*(Showing(each, each.essay_id in offered, {point.key: offered.get(each.essay_id)}) for each in shown))
    return [_row(seat, point.key, starting_scores(seat)[point.key], readings.get(seat.essay_id)) for seat in shown]


def _row(seat: Assignment, key: str, tick: int, reading: PointReading | None = None) -> dict[str, Any]:
    text, (start, end) = seat.essay.text, (reading and reading.sentence) or (0, 0)
    return {
        "seat": seat,
        "name": ":".join(map(str, Shown.of(seat))),
        "tick": tick,
        "is_outdated": key in ticked_on_earlier_text(seat),
        "reading": reading,
        "pieces": (text[:start], text[start:end], text[end:]),
        "is_cut": end > start and len(text) > SHOWN_WHOLE,
    }


def _save(request: Request, prompt: Prompt) -> HttpResponse:
    if "confirm" in request.POST:
        count = confirm_ticked(prompt, request.user)
        messages.success(request, _("Marks confirmed: %(count)d.") % {"count": count})
        return redirect("rater:pile", prompt.pk)
    key, ticks = request.POST.get("point", ""), _posted_ticks(request.POST)
    query = {"point": key}
    if page := _next_to_review(request, prompt, key, ticks):
        query |= {"settled": "", "page": page}
    if outdated := settle(prompt, key, ticks, request.user):
        text = _("Ticks that were not saved, because the essay or its marks changed meanwhile: %(count)d.")
        messages.warning(request, text % {"count": outdated})
    return redirect(reverse("rater:key_points", args=[prompt.pk], query=query))


def _next_to_review(request: Request, prompt: Prompt, key: str, ticks: Mapping[Shown, int]) -> str:
    """The page to show next, if any. A correction changes the order, and the next page would skip whatever moves up."""
    if "page" not in request.POST:
        return ""
    seats = {Shown.of(seat): seat for seat in seats_of(request.user, prompt, only=ticks)}
    is_corrected = any(seats[each].work["scores"].get(key) != tick for each, tick in ticks.items() if each in seats)
    if is_corrected:
        messages.success(request, _("Your corrections are saved, and the essays are in order again."))
    return request.POST.get("page" if is_corrected else "next_page", "")


def _posted_ticks(posted: QueryDict) -> dict[Shown, int]:
    try:
        named = [(name, *name.split(":")) for name in posted.getlist("shown")]
        return {
            Shown(UUID(token), int(seat), int(text)): int(posted.get(name, "")) for name, token, seat, text in named
        }
    except ValueError:
        raise Http404 from None
