"""Who has handed in each week, and on what terms."""

from collections import Counter

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from essaygrader.autoscore.practice import practised_points
from essaygrader.pages.lookups import teachers_class, teachers_week
from essaygrader.pages.request import Request, can_give_links
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.papers.week_forms import WeekForm
from essaygrader.term import weeks
from essaygrader.term.grades import State, Term, load_term
from essaygrader.term.models import Week


@require_safe
def all_weeks(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    term, now = load_term(exam, request.user), timezone.now()
    rows = [(week, week.takes_answers(now), _tally(term, index)) for index, week in enumerate(term.weeks)]
    context = {"exam": exam, "rows": rows, "students": len(term.grades)}
    return render(request, "teacher/papers/weeks.html", context)


def one_week(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_week(request, prompt_id)
    form = WeekForm(request.POST or None, instance=Week.of(prompt), key_points=practised_points(prompt))
    refuse_if_stale(request, form)
    if form.is_valid():
        weeks.change_week(prompt, request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("teacher:week", prompt.pk)
    term = load_term(prompt.exam, request.user, [prompt])
    rows = [(grade.student, grade.weeks[0]) for grade in term.grades]
    lists = {
        _("Not handed in"): [(student, grade) for student, grade in rows if not grade.answer],
        _("Handed in"): [(student, grade) for student, grade in rows if grade.answer],
    }
    context = {
        "prompt": prompt,
        "week": term.weeks[0],
        "takes_answers": term.weeks[0].takes_answers(timezone.now()),
        "form": form,
        "tally": _tally(term, 0),
        "lists": [(heading, listed) for heading, listed in lists.items() if listed],
        "can_give_links": can_give_links(),
    }
    return render(request, "teacher/papers/week.html", context)


@require_POST
def close_week(request: Request, prompt_id: int) -> HttpResponse:
    prompt, wanted = teachers_week(request, prompt_id), "close" in request.POST
    weeks.change_week(prompt, request.user, is_closed=wanted)
    said = _("%(week)s is closed. Work that was not handed in counts as 0.") if wanted else _("%(week)s is open again.")
    messages.success(request, said % {"week": prompt.label})
    return redirect("teacher:week", prompt.pk)


@require_POST
def excuse(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_week(request, prompt_id)
    student_id = request.POST.get("excuse") or request.POST.get("withdraw")
    if student_id:
        if not (student_id.isdecimal() and len(student_id) < 18):
            raise Http404
        weeks.excuse(prompt, int(student_id), "excuse" in request.POST, request.user)
    return redirect(reverse("teacher:week", args=[prompt.pk], fragment=student_id and f"student-{student_id}"))


def _tally(term: Term, index: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for grade in (each.weeks[index] for each in term.grades):
        tally["excused" if grade.state is State.EXCUSED else "handed_in" if grade.answer else "missing"] += 1
        tally["late"] += bool(grade.answer and grade.answer.late_at)
    return tally
