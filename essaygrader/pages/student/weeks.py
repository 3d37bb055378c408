from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from essaygrader.autoscore.practice import request_practice
from essaygrader.errors import still_there
from essaygrader.exams.locking import ExamLockedError
from essaygrader.formats.cleaning import clean_essay
from essaygrader.pages.student.entry import by_link
from essaygrader.results.released import released_picture, released_week, released_weeks, whose
from essaygrader.term.handing_in import RefusedError, hand_in
from essaygrader.term.links import may_send
from essaygrader.term.models import Link
from scoring.text import is_blank

MOST_CODE_POINTS = 8000  # Percent-encoded, even the rarest kanji then fit in what may be sent without a login.


@by_link
@require_safe
def home(request: HttpRequest, link: Link) -> HttpResponse:
    weeks = released_weeks(link.student)
    context = {
        "whose": whose(link.student),
        "to_do": [each for each in weeks if each.offer and not each.is_handed_in],
        "others": [each for each in reversed(weeks) if each.is_handed_in or not each.offer],
    }
    return render(request, "student/home.html", context)


@by_link
@require_http_methods(["GET", "HEAD", "POST"])
def week(request: HttpRequest, link: Link, prompt_id: int) -> HttpResponse:
    text, problem, status = clean_essay(request.POST.get("text", "")), "", 200
    if request.method == "POST":
        if not may_send(link):
            problem, status = _("That was too many times in a row. Wait a minute, and send it again."), 429
        elif problem := _send(request, link, prompt_id, text):
            status = 422
        else:
            return redirect("student:week", link.pk, prompt_id)
    if not (released := released_week(link.student, prompt_id)):
        raise Http404
    context = {
        "whose": whose(link.student),
        "week": released,
        "text": text if problem else released.draft,
        "problem": problem,
        "most_code_points": MOST_CODE_POINTS,
    }
    return render(request, "student/week.html", context, status=status)


@by_link
@require_safe
def picture(request: HttpRequest, link: Link, cut_token: UUID) -> HttpResponse:
    if not (jpeg := released_picture(link.student, cut_token)):
        raise Http404
    return HttpResponse(jpeg, "image/jpeg")


def _send(request: HttpRequest, link: Link, prompt_id: int, text: str) -> str:
    """Why it was refused, if it was."""
    if is_blank(text):
        return _("Write your answer first.")
    if len(text) > MOST_CODE_POINTS:
        return _("This is longer than the limit of %(limit)s characters.") % {"limit": f"{MOST_CODE_POINTS:,}"}
    prompt = still_there(link.student.exam.prompts.all(), pk=prompt_id)
    try:
        if "practise" in request.POST:
            request_practice(prompt, link.student, text)
        else:
            hand_in(prompt, link.student, text, request.POST.get("receipt", ""))
    except RefusedError as error:
        return str(error)
    except ExamLockedError:
        return _("This prompt is not taking answers now, so this was not handed in.")
    return ""
