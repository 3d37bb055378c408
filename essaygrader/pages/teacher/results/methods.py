from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.autoscore.inputs import can_score, machine_axes, scored_axes
from essaygrader.exams.models import Prompt
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.results.forms import AnswerKeyForm, PickForm, RunForm
from essaygrader.results.agreement.answer_keys import answer_key_of, deciding_method, recall_precision_curve
from essaygrader.results.agreement.comparison import change_keeping_runs, compare, load_runs, run_methods


def methods(request: Request, prompt_id: int) -> HttpResponse:
    """A POST runs the chosen methods."""
    prompt = teachers_prompt(request, prompt_id)
    form = RunForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        run_methods(prompt, [method for method in form.cleaned_data["methods"] if can_score(prompt, method)])
        return redirect(request.get_full_path())
    return _page(request, prompt, form)


@require_POST
def pick(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    form = PickForm(request.POST)
    if form.is_valid() and can_score(prompt, form.cleaned_data["method"]):
        change_keeping_runs(prompt, request.user, **form.cleaned_data)
        messages.success(request, _("This prompt now shows the scores of %(method)s.") % form.cleaned_data)
        if only_people := [
            axis.name for axis in prompt.reported_axes if axis not in machine_axes(prompt, prompt.method)
        ]:
            messages.warning(request, _("It gives no score for: %(axes)s.") % {"axes": ", ".join(only_people)})
    else:
        messages.error(request, _("This method cannot score this prompt as it is set."))
    return redirect("teacher:methods", prompt.pk)


@require_POST
def answer_key(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    method = deciding_method()
    if not can_score(prompt, method):
        raise Http404
    form = AnswerKeyForm(scored_axes(prompt, method)[0], request.POST, initial=answer_key_of(prompt))
    refuse_if_stale(request, form)
    if not form.is_valid():
        return _page(request, prompt, RunForm(), form)
    change_keeping_runs(prompt, request.user, method_parameters=prompt.method_parameters | form.cleaned_data)
    run_methods(prompt, [method])
    messages.success(request, _("Saved. The essays are being judged with these settings."))
    return redirect("teacher:methods", prompt.pk)


def _page(request: Request, prompt: Prompt, form: RunForm, key_form: AnswerKeyForm | None = None) -> HttpResponse:
    context: dict[str, object] = {"prompt": prompt}
    axes = [axis for axis in prompt.rubric_axes if axis.follows]
    if not (axes and prompt.has_scoring_basis):
        return render(request, "teacher/results/methods/methods.html", context)

    axis = next((axis for axis in axes if axis.key == request.GET.get("axis")), axes[0])
    outcomes = load_outcomes([prompt], request.user)
    runs = {run.method: run for run in load_runs(prompt, outcomes) if run.progress.is_possible}
    context |= {
        "axes": axes,
        "axis": axis,
        "form": form,
        "runs": runs.values(),
        "in_use": runs.get(prompt.method),
        "stale": [run for run in runs.values() if run.is_stale],
        "comparison": compare(list(runs.values()), outcomes, axis),
    }
    if decider := runs.get(deciding_method()):
        key_axis, key = scored_axes(prompt, decider.method)[0], answer_key_of(prompt)
        if not key_form:
            key_form = AnswerKeyForm(key_axis, initial=key)
            refuse_if_stale(request, key_form)
        context |= {"key_axis": key_axis, "answer_key": key, "key_form": key_form}
        if decider.has_scores(key_axis):
            context["curve"] = recall_precision_curve(prompt, decider, outcomes, key_axis)
    return render(request, "teacher/results/methods/methods.html", context)
