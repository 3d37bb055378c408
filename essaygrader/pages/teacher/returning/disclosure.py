from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from essaygrader.exams.models import Exam, Student
from essaygrader.history.models import Action, Event
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.fields import StudentField
from essaygrader.results.disclosure import NoRankError, NoTotalError, disclose
from essaygrader.results.rows import grouping_columns, list_students, load_records

RECENT = 20


class DisclosureForm(forms.Form):
    with_prompts = forms.BooleanField(label=_("Points for each prompt"), required=False, initial=True)
    with_axes = forms.BooleanField(label=_("Points for each axis or key point"), required=False)

    def __init__(self, exam: Exam, *args: Any) -> None:
        super().__init__(*args)
        within = [
            (f"in:{column}", gettext("Within the same %(column)s") % {"column": column})
            for column in grouping_columns(list_students(exam.students.all()))
        ]
        choices = [("", gettext("Not shown")), ("in:", gettext("Among everyone")), *within]
        self.fields["student"] = StudentField(exam)
        self.fields["rank_within"] = forms.ChoiceField(label=_("Rank"), choices=choices, required=False)
        self.order_fields(["student"])

    def clean_rank_within(self) -> str | None:
        chosen = self.cleaned_data["rank_within"]
        return chosen.removeprefix("in:") if chosen else None


@require_http_methods(["GET", "HEAD", "POST"])
def issue(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = DisclosureForm(exam, request.POST or None)
    if form.is_valid():
        try:
            event = disclose(exam, actor=request.user, **form.cleaned_data)
        except NoTotalError:
            form.add_error("student", gettext("They have no final total: they were absent, or marking is unfinished."))
        except NoRankError:
            form.add_error("rank_within", gettext("The rank may yet change, because other totals are not final."))
        else:
            return redirect("teacher:disclosed", exam.pk, event.pk)
    issued = Event.objects.filter(exam_id=exam.pk, action=Action.DISCLOSED)[:RECENT]
    return render(request, "teacher/returning/disclosure.html", {"exam": exam, "form": form, "issued": issued})


@require_safe
def sheet(request: Request, exam_id: int, event_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    event = get_object_or_404(Event, pk=event_id, exam_id=exam.pk, action=Action.DISCLOSED)
    issued = (event.after or {})["sheet"]
    students = list_students(Student.objects.filter(exam=exam, pk=issued["student"]))
    records = load_records(list(exam.prompts.all()), request.user, students, machine=False)
    if any(row.outcome and row.outcome.is_hidden for record in records for row in record.rows):
        raise Http404  # It has come back to be marked, and by this viewer.
    return render(request, "teacher/returning/disclosed.html", {"exam": exam, "event": event, "sheet": issued})
