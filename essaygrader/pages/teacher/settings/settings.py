"""An exam's settings, and the ends that it can come to."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam
from essaygrader.history.models import Event
from essaygrader.intake.scans.sorting import pages_waiting
from essaygrader.marking import lifecycle
from essaygrader.marking.models import Assignment
from essaygrader.marking.policy import Right, may
from essaygrader.pages.lookups import exam_for, teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.settings.forms import CopyForm, DeleteForm, SettingsForm, UnlockForm
from essaygrader.results.final_check import final_check


@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = _settings_form(request, exam, request.POST if request.method == "POST" else None)
    if "go_back" in request.POST or not form.is_valid():
        return _page(request, exam, form=form)
    change = partial(lifecycle.change_settings, exam, request.user, **form.cleaned_data)
    if asking := change_or_ask(request, exam, change, gettext("Marking has begun. Change the settings?")):
        return asking
    messages.success(request, gettext("The settings are saved."))
    return redirect("teacher:settings", exam.pk)


@require_POST
def lock(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    loose_ends = _loose_ends(exam, request.user)
    question = gettext("Marking is not finished. Lock it all the same?")
    change, back = partial(lifecycle.lock_exam, exam, request.user), reverse("teacher:settings", args=[exam.pk])
    if asking := change_or_ask(request, exam, change, question, back=back, notes=[text for text, _url in loose_ends]):
        return asking
    messages.success(request, gettext("The %(kind)s is locked.") % {"kind": exam.words.exam})
    return redirect("teacher:settings", exam.pk)


@require_POST
def unlock(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = UnlockForm(request.POST)
    if not form.is_valid():
        return _page(request, exam, unlock_form=form)
    lifecycle.unlock_exam(exam, request.user, form.cleaned_data["reason"])
    messages.success(request, gettext("The %(kind)s is unlocked.") % {"kind": exam.words.exam})
    return redirect("teacher:settings", exam.pk)


@require_POST
def archive(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    lifecycle.archive_exam(exam, request.user, wanted=request.POST.get("wanted") != "0")
    return redirect("teacher:settings", exam.pk)


@require_POST
def copy(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = CopyForm(request.POST, auto_id="copy_%s")
    if not form.is_valid():
        return _page(request, exam, copy_form=form)
    new = lifecycle.copy_exam(exam, request.user, **form.cleaned_data)
    messages.success(request, gettext("This is the copy. It has no essays yet."))
    return redirect("teacher:exam", new.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: Request, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.OWN, exam_id)
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        lifecycle.delete_exam(exam, request.user)
        messages.success(request, gettext("Deleted “%(title)s”.") % {"title": exam.title})
        return redirect("home")
    losses = {
        gettext("Prompts"): exam.prompts.count(),
        exam.words.students: exam.students.count(),
        gettext("Essays"): Essay.objects.filter(prompt__exam=exam).count(),
        gettext("Raters' marks"): Assignment.objects.filter(essay__prompt__exam=exam).confirmed().count(),
        gettext("History entries"): Event.objects.filter(exam_id=exam.pk).count(),
    }
    return render(request, "teacher/settings/delete.html", {"exam": exam, "form": form, "losses": losses})


def _settings_form(request: Request, exam: Exam, data: QueryDict | None) -> SettingsForm:
    form = SettingsForm(data, initial=model_to_dict(exam, list(SettingsForm.base_fields)))
    refuse_if_stale(request, form)
    return form


def _loose_ends(exam: Exam, teacher: User) -> list[tuple[str, str]]:
    """What a lock would leave unfinished, each with a link to the list."""
    address = reverse("teacher:final_check", args=[exam.pk])
    checks = [check for check in final_check(exam, teacher, asks_machine=False) if check.items and check.leaves_work]
    found = [(f"{check.label}: {len(check.items)}", f"{address}#{check.key}") for check in checks]
    if pages_waiting([exam]):
        found.append((gettext("Some scanned pages are not imported, so their writers count as absent."), address))
    return found


def _page(request: Request, exam: Exam, **shown: Any) -> HttpResponse:
    copy_title = gettext("Copy of %(title)s") % {"title": exam.title[:180]}
    context = {
        "exam": exam,
        "loose_ends": _loose_ends(exam, request.user),
        "may_delete": may(request.user, Right.OWN, exam),
        "form": _settings_form(request, exam, None),
        "unlock_form": UnlockForm(),
        "copy_form": CopyForm(initial={"title": copy_title}, auto_id="copy_%s"),
    }
    return render(request, "teacher/settings/settings.html", context | shown)
