from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.models import Exam
from essaygrader.marking.models import SecondReading
from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.results.forms import SecondReaderForm
from essaygrader.results.agreement.readings_saved import estimate
from essaygrader.results.agreement.reasons import Reason
from essaygrader.results.agreement.report import sections_of
from essaygrader.results.agreement.samples import load_marked
from essaygrader.results.agreement.second_reading import call_second_raters, can_check, is_waiting, set_second_reader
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
        set_second_reader(exam, request.user, machine_reads_second=False)
        messages.success(request, _("The machine no longer reads second. Decisions that it has made stay."))
        return redirect(request.path)
    else:
        form = SecondReaderForm(request.POST, initial=saved)
        refuse_if_stale(request, form)
        switch = {"machine_reads_second": True} if request.POST.get("mode") == "on" else {}
        if form.is_valid() and not (switch and obstacle):
            set_second_reader(exam, request.user, **form.cleaned_data, **switch)
            messages.success(request, _("Saved. The settings apply to the decisions that are still to be made."))
            return redirect(request.path)

    prompts = list(exam.prompts.all())
    progress = progress_of(prompts)
    outcomes = load_outcomes(prompts, request.user)
    marked = load_marked(outcomes, load_machine_scores(outcomes))
    waiting = Counter(outcome.prompt.pk for outcome in outcomes if is_waiting(outcome))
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
        **_decisions(exam, outcomes),
    }
    return render(request, "teacher/marking/second_reader.html", context)


@require_POST
def call_raters(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    count = call_second_raters(exam, request.user, everything=request.POST.get("which") == "all")
    messages.success(request, _("Essays sent to a second rater: %(count)d.") % {"count": count})
    return redirect("teacher:second_reader", exam.pk)


def _obstacle(exam: Exam) -> str:
    if exam.shows_suggestions:
        return _("In a weekly class the machine's score is in view while you mark, so it cannot be a second opinion.")
    if exam.raters.available().count() < 2:
        return _("The exam needs at least two raters, so that a second person can be called.")
    return ""


def _decisions(exam: Exam, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Counts of the essays that the viewer may see."""
    called = {outcome.essay_id for outcome in outcomes if outcome.second_needed}
    stored = SecondReading.objects.filter(essay__prompt__exam=exam, is_needed=True).values_list("essay", "reasons")
    reasons = Counter(reason for pk, reasons in stored if pk in called for reason in reasons)
    return {
        "passed": sum(outcome.second_needed is False for outcome in outcomes),
        "called": len(called),
        "to_read": sum(each.essay_id in called and each.status is Status.IN_PROGRESS for each in outcomes),
        "reasons": [(reason.label, reasons[reason]) for reason in Reason if reasons[reason]],
    }
