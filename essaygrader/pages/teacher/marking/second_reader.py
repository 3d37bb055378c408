from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.models import Exam
from essaygrader.marking.models import SecondReading
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.results.forms import SecondReaderForm
from essaygrader.results.agreement.readings_saved import estimate
from essaygrader.results.agreement.reasons import Reason
from essaygrader.results.agreement.report import sections_of
from essaygrader.results.agreement.samples import load_marked
from essaygrader.results.agreement.second_reading import call_second_raters, can_check, count_calls, set_second_reader
from essaygrader.results.agreement.verdicts import Fitness


def second_reader(request: Request, exam_id: int) -> HttpResponse:
    """Settings in the query string are previewed; only a POST saves them."""
    exam = teachers_exam(request, exam_id)
    saved = model_to_dict(exam, list(SecondReaderForm.base_fields))
    obstacle = _obstacle(exam)
    if request.method != "POST":
        form = SecondReaderForm(saved | request.GET.dict(), initial=saved)
        refuse_if_stale(request, form)
    elif request.POST.get("mode") == "off":
        if asking := _save(request, exam, machine_reads_second=False):
            return asking
        messages.success(request, _("The machine no longer reads second. Decisions that it has made stay."))
        return redirect(request.path)
    else:
        form = SecondReaderForm(request.POST, initial=saved)
        refuse_if_stale(request, form)
        switch = {"machine_reads_second": True} if request.POST.get("mode") == "on" else {}
        if form.is_valid() and not (switch and obstacle):
            if asking := _save(request, exam, **form.cleaned_data, **switch):
                return asking
            messages.success(request, _("Saved. The settings apply to the decisions that are still to be made."))
            return redirect(request.path)

    prompts = list(exam.prompts.all())
    progress = progress_of(prompts)
    outcomes = load_outcomes(prompts, request.user)
    marked = load_marked(outcomes, load_machine_scores(outcomes))
    calls = count_calls(prompts)
    waiting = calls.waiting
    context = {
        "exam": exam,
        "form": form,
        "obstacle": obstacle,
        "preview": estimate(marked, **(form.cleaned_data if form.is_valid() else saved)),
        "unchecked": [prompt.label for prompt in prompts if not can_check(prompt)],
        "unproven": [
            section.label
            for section in sections_of(prompts, marked)
            if section.verdict.fitness is not Fitness.MEETS or section.hidden_shortfalls
        ],
        "waiting": [(each, waiting[each.prompt.pk]) for each in progress if each.prompt.pk in waiting],
        "calls": calls,
        "reasons": _reasons(exam, outcomes),
        "hidden_count": sum(outcome.is_hidden for outcome in outcomes),
    }
    return render(request, "teacher/marking/second_reader.html", context)


@require_POST
def call_raters(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    counts: list[int] = []

    def call() -> None:
        counts.append(call_second_raters(exam, request.user, everything=request.POST.get("which") == "all"))

    back = reverse("teacher:second_reader", args=[exam.pk])
    if asking := change_or_ask(request, exam, call, _("Send these essays to a second rater?"), back=back):
        return asking
    messages.success(request, _("Essays sent to a second rater: %(count)d.") % {"count": counts[0]})
    return redirect("teacher:second_reader", exam.pk)


def _save(request: Request, exam: Exam, **fields: Any) -> HttpResponse | None:
    change = partial(set_second_reader, exam, request.user, **fields)
    return change_or_ask(request, exam, change, _("Marking has begun. Change the settings?"), back=request.path)


def _obstacle(exam: Exam) -> str:
    if exam.shows_suggestions:
        return _("In a weekly class the machine's score is in view while you mark, so it cannot be a second opinion.")
    if exam.raters.available().count() < 2:
        return _("At least two raters are needed, so that a second person can be called.")
    return ""


def _reasons(exam: Exam, outcomes: Sequence[Outcome]) -> list[tuple[str, int]]:
    """Only of the essays that the viewer may see, as a reason tells something of the scores."""
    called = {outcome.essay_id for outcome in outcomes if outcome.second_needed}
    stored = SecondReading.objects.filter(essay__prompt__exam=exam, is_needed=True).values_list("essay", "reasons")
    reasons = Counter(reason for pk, reasons in stored if pk in called for reason in reasons)
    return [(str(reason.label), reasons[reason]) for reason in Reason if reasons[reason]]
