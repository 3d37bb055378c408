"""Reaction papers: the whole class on one page, and credit for everyone who handed one in."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from essaygrader.pages.lookups import teachers_week
from essaygrader.pages.request import Request
from essaygrader.term.grades import load_term
from essaygrader.term.reactions import creditable, credited, give_credit, rater_means, withdraw_credit


def read_class(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_week(request, prompt_id)
    if request.method == "POST":
        if "withdraw" in request.POST:
            said = _("Credit was taken back from %(count)d, whose essays are to be marked again.")
            messages.success(request, said % {"count": withdraw_credit(prompt, request.user)})
        else:
            count = give_credit(prompt, request.POST.getlist("essay"), request.user)
            messages.success(request, _("Full marks were given to %(count)d.") % {"count": count})
        return redirect("teacher:read_class", prompt.pk)
    term = load_term(prompt.exam, request.user, [prompt])
    essays, free = prompt.essays.in_bulk(), creditable(prompt)
    answers = [(grade.student, answer) for grade in term.grades if (answer := grade.weeks[0].answer)]
    context = {
        "prompt": prompt,
        "term": term,
        "papers": [
            (student, answer, essay, free.get(essay.pk))
            for student, answer in answers
            if (essay := essays.get(answer.outcome.essay_id))
        ],
        "can_credit": bool(free) and not prompt.exam.locked_at,
        "credited": credited(prompt).count(),
        "rater_means": rater_means(term),
    }
    return render(request, "teacher/marking/read_class.html", context)
