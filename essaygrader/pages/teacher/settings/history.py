"""An exam's history, as far as its reader may see it."""

from collections.abc import Sequence

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes, sees_marks_of_deleted_essays
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.settings.event_wording import changes

WITHOUT_MARKS = {Action.ESSAY_CORRECTED, Action.ESSAY_DELETED, Action.DEDUCTED}


class FilterForm(forms.Form):
    action = forms.ChoiceField(
        label=_("Kind of change"), choices=[("", _("All changes")), *Action.choices], required=False
    )
    q = forms.CharField(required=False, max_length=100)
    essay = forms.IntegerField(required=False, widget=forms.HiddenInput)


@require_safe
def history(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = FilterForm(request.GET)
    form.fields["q"].label = _("%(id)s or subject") % {"id": exam.id_heading}
    form.is_valid()  # Whatever is not valid filters nothing.
    lookups = {"action": "action", "q": "subject__icontains", "essay": "essay_id"}
    wanted = {lookups[name]: value for name, value in form.cleaned_data.items() if value}
    events = Event.objects.filter(exam_id=exam.pk, **wanted).select_related("actor")
    page = Paginator(events, 50).get_page(request.GET.get("page"))
    existing, hidden = _essays(exam, request.user, [event.essay_id for event in page if event.essay_id])
    rows = []
    for event in page:
        is_hidden = event.essay_id in hidden and event.action not in WITHOUT_MARKS
        if is_hidden and event.action == Action.MARKS_REFITTED:
            continue  # That a score fell off a shorter scale would tell what it was.
        rows.append((event, event.essay_id in existing, None if is_hidden else changes(event)))
    context = {"exam": exam, "form": form, "page": page, "rows": rows, "is_filtered": bool(wanted)}
    return render(request, "teacher/settings/history.html", context)


def _essays(exam: Exam, viewer: User, ids: Sequence[int]) -> tuple[set[int], set[int]]:
    """Those that still exist, and those whose marks the viewer may not see."""
    outcomes = load_outcomes(exam.prompts.all(), viewer, only=ids)
    note_seen(viewer, outcomes)
    existing = {each.essay_id for each in outcomes}
    hidden = {each.essay_id for each in outcomes if each.is_hidden}
    if not sees_marks_of_deleted_essays(viewer, exam):
        hidden |= set(ids) - existing
    return existing, hidden
