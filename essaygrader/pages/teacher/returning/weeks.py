"""Returning a week's essays: on the students' own pages, or as PDFs for an LMS."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from essaygrader.exams.models import Prompt
from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError
from essaygrader.formats.grade_sheets import participants, read_grade_sheets
from essaygrader.intake.selects import listed
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.downloads import download_of
from essaygrader.pages.lookups import teachers_class, teachers_week
from essaygrader.pages.request import Request, can_give_links
from essaygrader.results.exports.feedback_files import feedback_zip
from essaygrader.results.exports.files import recorded_file
from essaygrader.term.answers import load_answers
from essaygrader.term.models import Week, load_weeks
from essaygrader.term.returning import return_essays, withdraw_essays


@require_safe
def returns(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    rows = _tallies(request, load_weeks(exam.prompts.all()))
    return render(request, "teacher/returning/returns.html", {"exam": exam, "rows": rows.items()})


def return_week(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_week(request, prompt_id)
    if "withdraw" in request.POST:
        withdraw_essays(prompt, request.user)
        messages.success(request, _("Students can no longer see their marks for this week."))
    elif "return" in request.POST:
        count = return_essays(prompt, "shows_key" in request.POST, request.user)
        messages.success(request, _("Essays returned: %(count)d.") % {"count": count} if count else _("Saved."))
    else:
        return _page(request, prompt)
    return redirect("teacher:return_week", prompt.pk)


@takes_files
def feedback_files(request: Request, prompt_id: int) -> HttpResponse:
    prompt, numbers = teachers_week(request, prompt_id), None
    if worksheet := request.FILES.get("worksheet"):
        names = dict(prompt.exam.students.values_list("code", "name"))
        try:
            sheets = read_grade_sheets(File(worksheet.name or "", worksheet.read()), prompt.exam.language)
        except FormatError as error:
            return _page(request, prompt, problem=error.render(_))
        if not (numbers := participants(sheets[0].sheet, names)):
            return _page(
                request, prompt, problem=_("This is not a Moodle grading worksheet that lists these students.")
            )
        settled = [each.code for each in load_outcomes([prompt], request.user) if each.is_settled]
        if (unlisted := [code for code in settled if code not in numbers]) and "leave_out" not in request.POST:
            problem = _("The worksheet does not list these students under the same id and name: %(ids)s.")
            return _page(request, prompt, problem=problem % {"ids": listed(unlisted)}, can_leave_out=True)
    content = feedback_zip(prompt, request.user, "shows_key" in request.POST, numbers)
    return download_of(recorded_file([prompt.exam], f"{prompt.label} PDF", "zip", content, request.user))


def _page(request: Request, prompt: Prompt, **more: Any) -> HttpResponse:
    [(week, tally)] = _tallies(request, [Week.of(prompt)]).items()
    context = {"prompt": prompt, "week": week, "tally": tally, "can_give_links": can_give_links(), **more}
    return render(request, "teacher/returning/return_week.html", context)


def _tallies(request: Request, weeks: list[Week]) -> dict[Week, Counter[str]]:
    tallies: dict[Week, Counter[str]] = {week: Counter() for week in weeks}
    for answer in load_answers(weeks, load_outcomes([week.prompt for week in weeks], request.user)).values():
        tally, is_settled = tallies[answer.week], answer.outcome.is_settled
        tally["unmarked" if not is_settled else "returned" if answer.is_returned else "ready"] += 1
        tally["given"] += answer.is_returned or any(each.is_returned for each in answer.earlier)
    return tallies
