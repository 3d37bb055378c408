"""Choosing which of the raters' private notes the students get too."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from essaygrader.marking.models import Assignment
from essaygrader.marking.notes import is_released, release_notes
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request

NOTES_PER_PAGE = 200


@require_http_methods(["GET", "HEAD", "POST"])
def notes(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    seats = Assignment.objects.filter(essay__prompt__exam=exam).exclude(comment="")
    names = {
        (essay, seat): f"{token}:{revision}"
        for essay, seat, token, revision in seats.values_list("essay", "seat", "token", "revision")
    }
    rows = [
        (outcome, mark, name, is_released(mark.comment, mark.feedback))
        for outcome in load_outcomes(exam.prompts.all(), request.user)
        for mark in outcome.marks_for_student
        if mark.comment.strip() and (name := names.get((outcome.essay_id, mark.seat)))
    ]
    if request.method == "POST":
        shown, ticked = set(request.POST.getlist("shown")), set(request.POST.getlist("release"))
        current = shown.intersection(name for _outcome, _mark, name, _released in rows)
        wanted = {_seat_named(name): name in ticked or "all" in request.POST for name in current}
        if outdated := release_notes(exam, wanted, request.user) + len(shown - current):
            messages.warning(
                request, _("Notes that changed meanwhile, and were left as they are: %(count)d.") % {"count": outdated}
            )
        else:
            messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    page = Paginator(rows, NOTES_PER_PAGE).get_page(request.GET.get("page"))
    note_seen(request.user, [row[0] for row in page])
    return render(request, "teacher/returning/notes.html", {"exam": exam, "page": page})


def _seat_named(name: str) -> tuple[UUID, int]:
    token, revision = name.split(":")
    return UUID(token), int(revision)
