"""The teacher's controls for one essay. `essay_controls` draws them."""

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from essaygrader.exams.models import Essay
from essaygrader.marking import anchors, decisions
from essaygrader.marking.models import Deduction
from essaygrader.pages.lookups import teachers_essay, unhidden_essay
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.marking.forms import AnchorForm, DeductionForm


@require_POST
def withdraw_decision(request: Request, essay_id: int) -> HttpResponse:
    essay = unhidden_essay(request, essay_id)
    decisions.withdraw_decision(essay, request.user)
    return _done(request, essay, gettext("The decision is withdrawn."))


@require_POST
def deduct(request: Request, essay_id: int) -> HttpResponse:
    essay = teachers_essay(request, essay_id)
    form = DeductionForm(
        essay.prompt, request.POST, Deduction.objects.filter(essay=essay).values("points", "reason").first()
    )
    refuse_if_stale(request, form)
    if not form.is_valid():
        return _refused(request, essay, form)
    decisions.deduct(essay, form.cleaned_data["points"] or 0, form.cleaned_data["reason"], request.user)
    return _done(request, essay, gettext("The deduction is saved."))


@require_POST
def anchor(request: Request, essay_id: int) -> HttpResponse:
    essay = unhidden_essay(request, essay_id)
    if unpinned := next((axis for axis in essay.prompt.reported_axes if axis.key == request.POST.get("unpin")), None):
        anchors.unpin_anchor(essay, unpinned, request.user)
        return _done(request, essay, gettext("The anchor is removed."))
    form = AnchorForm(essay.prompt.compared_axes, request.POST)
    if not form.is_valid():
        return _refused(request, essay, form)
    anchors.pin_anchor(essay, *form.levels[form.cleaned_data["level"]], form.cleaned_data["note"], request.user)
    return _done(request, essay, gettext("Pinned as an anchor essay."))


@require_POST
def send_back(request: Request, essay_id: int) -> HttpResponse:
    essay = unhidden_essay(request, essay_id)
    decisions.send_back(essay, request.user)
    return _done(request, essay, gettext("Sent %(essay)s back to its raters.") % {"essay": essay})


@require_POST
def keep_marks(request: Request, essay_id: int) -> HttpResponse:
    essay = unhidden_essay(request, essay_id)
    decisions.keep_marks(essay, request.user)
    return _done(request, essay, gettext("Kept the marks of %(essay)s.") % {"essay": essay})


def _done(request: Request, essay: Essay, message: str) -> HttpResponse:
    messages.success(request, message)
    if "from_list" in request.POST:
        return redirect("rater:disputes", essay.prompt.exam_id)
    return redirect("teacher:essay", essay.pk)


def _refused(request: Request, essay: Essay, form: Form) -> HttpResponse:
    for error in form.non_field_errors():
        messages.error(request, str(error))
    for field in form:
        for error in field.errors:
            messages.error(request, f"{field.label}: {error}")
    typed = " / ".join(field.data[:200] for field in form if field.widget_type in ("text", "number") and field.data)
    if typed:
        messages.info(request, f"{gettext('What you typed')}: {typed}")
    return redirect("teacher:essay", essay.pk)
