"""A class's gradebook, which adds up the term."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from essaygrader.exams.models import Exam
from essaygrader.pages.downloads import table_download
from essaygrader.pages.lookups import teachers_class
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.results.listing import in_group, mean_of, page_of_students
from essaygrader.results.exports.term import term_table
from essaygrader.term.grades import State, load_term
from essaygrader.term.models import Course
from essaygrader.term.reactions import rater_means
from essaygrader.term.weeks import change_course


class CourseForm(forms.ModelForm):
    class Meta:
        model = Course
        fields = ["best_weeks", "share"]
        help_texts = {
            "best_weeks": _("How many. Left empty, every week counts."),
            "share": _("The points that these essays have in the course, such as 40."),
        }


def term_gradebook(request: Request, exam: Exam) -> HttpResponse:
    form = CourseForm(request.POST or None, instance=Course.of(exam))
    refuse_if_stale(request, form)
    if form.is_valid():
        change_course(exam, request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("teacher:gradebook", exam.pk)
    term = load_term(exam, request.user)
    grades, groups = in_group(request, term.grades)
    term = term._replace(grades=grades)
    columns: dict[str, list[Any]] = {
        "grade": [grade.grade for grade in term.grades],
        "total": [grade.earned if grade.possible else None for grade in term.grades],
        "handed_in": [grade.handed_in for grade in term.grades],
    }
    for index, week in enumerate(term.weeks):
        columns[str(week.prompt.number)] = [grade.weeks[index].points for grade in term.grades]
    context = {
        **page_of_students(request, term.grades, columns),
        "exam": exam,
        "term": term,
        "groups": groups,
        "form": form,
        "means": list(map(mean_of, columns.values())),
        "total_count": sum(grade.grade is not None and not grade.pending for grade in term.grades),
        "open_weeks": [
            week
            for n, week in enumerate(term.weeks)
            if any(each.weeks[n].state is State.AWAITED for each in term.grades)
        ],
        "rater_means": rater_means(term),
    }
    return render(request, "teacher/results/term.html", context)


@require_GET
def download(request: Request, exam_id: int, extension: str) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    return table_download(request, exam, str(_("Term grades")), extension, term_table(exam, request.user))
