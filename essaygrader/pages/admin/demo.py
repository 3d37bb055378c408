from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from essaygrader.demo.loading import load_demo
from essaygrader.exams.models import Exam
from essaygrader.pages.request import Request, require_admin


@require_http_methods(["GET", "HEAD", "POST"])
def demo(request: Request) -> HttpResponse:
    """Loading it makes new passwords, so they are shown from the session, where a reload finds the same ones."""
    require_admin(request)
    if request.method == "POST":
        exams, passwords = load_demo(request.user)
        request.session["demo"] = {"exams": {name: exam.pk for name, exam in exams.items()}, "passwords": passwords}
        return redirect("admin:demo")
    loaded = request.session.get("demo", {})
    there = Exam.objects.in_bulk(loaded.get("exams", {}).values())
    exams = {name: there[pk] for name, pk in loaded.get("exams", {}).items() if pk in there}
    if not exams:
        raise Http404
    practice = exams.get("practice")
    context = {
        "exams": exams,
        "passwords": loaded["passwords"].items(),
        "week": practice and practice.prompts.last(),
        "student": practice and practice.students.first(),
    }
    return render(request, "admin/demo.html", context)
