from copy import copy
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from essaygrader.autoscore.inputs import can_score
from essaygrader.exams.authoring import add_prompt, change_prompt, delete_prompt
from essaygrader.exams.locking import require_unlocked
from essaygrader.exams.ordering import move_prompt
from essaygrader.marking.models import Assignment
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.lookups import teachers_exam, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.papers.week_forms import WeekForm
from essaygrader.pages.teacher.prepare.forms import PromptForm, TrialForm
from essaygrader.results.key_points import load_key_points
from essaygrader.term.models import Week
from essaygrader.term.weeks import add_week, settings_after


@takes_files
def add(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    require_unlocked(exam)
    last = exam.prompts.last() if exam.is_weekly else None
    inherited = settings_after(Week.of(last)) if last else {}
    form = PromptForm(exam, request.POST or None, request.FILES or None, initial=inherited)
    week_form = WeekForm(request.POST or None, initial=inherited) if exam.is_weekly else None
    if form.is_valid() and (week_form is None or week_form.is_valid()):
        fields = form.cleaned_data
        prompt = add_week(exam, fields, week_form.cleaned_data) if week_form else add_prompt(exam, **fields)
        messages.success(request, _("%(prompt)s was added.") % {"prompt": prompt.label})
        if "another" in request.POST:
            return redirect("teacher:add_prompt", exam.pk)
        if "scheme" in request.POST or prompt.awaits_key_points:
            return redirect("teacher:scheme", prompt.pk)
        return redirect("teacher:exam", exam.pk)
    context = {"exam": exam, "form": form, "week_form": week_form, "last": last}
    return render(request, "teacher/prepare/add_prompt.html", context)


def show(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    context = {
        "prompt": prompt,
        "key_points": load_key_points([prompt])[prompt.pk],
        "promoted": prompt.essays.filter(is_model_answer=True).select_related("student"),
        "trial_form": TrialForm() if can_score(prompt, prompt.method) else None,
    }
    return render(request, "teacher/prepare/prompt.html", context)


@takes_files
def edit(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    require_unlocked(prompt.exam)
    form = PromptForm(prompt.exam, request.POST or None, request.FILES or None, instance=copy(prompt))
    refuse_if_stale(request, form)
    if "go_back" not in request.POST and form.is_valid():
        posted = request.POST.copy()  # A file cannot be posted again, but the model answer that was in it can.
        posted.setlist("model_answers", form.cleaned_data["model_answers"])
        change = partial(change_prompt, copy(prompt), request.user, **form.cleaned_data)
        if asking := change_or_ask(
            request, prompt.exam, change, _("Marking has begun. Change the prompt?"), posted=posted
        ):
            return asking
        messages.success(request, _("Saved."))
        return redirect("teacher:prompt", prompt.pk)
    return render(request, "teacher/prepare/edit_prompt.html", {"prompt": prompt, "form": form})


def order(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    require_unlocked(exam)
    prompts = list(exam.prompts.all())
    if request.method == "POST":
        # Each button names the place to go to, so pressing it twice moves the prompt once.
        moves = {f"{prompt.pk}:{n}": (prompt, n) for prompt in prompts for n in range(1, len(prompts) + 1)}
        if move := moves.get(request.POST.get("move", "")):
            move_prompt(*move, request.user)
        return redirect("teacher:order_prompts", exam.pk)
    return render(request, "teacher/prepare/order_prompts.html", {"exam": exam, "prompts": prompts})


def delete(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    require_unlocked(prompt.exam)
    if request.method == "POST":
        delete_prompt(prompt, request.user)
        messages.success(request, _("%(prompt)s was deleted.") % {"prompt": prompt.label})
        return redirect("teacher:exam", prompt.exam_id)
    marks = Assignment.objects.filter(essay__prompt=prompt).confirmed().count()
    context = {"prompt": prompt, "essays": prompt.essays.count(), "marks": marks}
    return render(request, "teacher/prepare/delete_prompt.html", context)
