from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from essaygrader.demo.exam import load_demo
from essaygrader.exams.models import Exam
from essaygrader.pages.request import Request, require_admin


@require_http_methods(["GET", "HEAD", "POST"])
def demo(request: Request) -> HttpResponse:
    """Loading it makes new passwords, so they are shown from the session, where a reload finds the same ones."""
    require_admin(request)
    if request.method == "POST":
        exam, passwords = load_demo(request.user)
        request.session["demo"] = {"exam": exam.pk, "passwords": passwords}
        return redirect("admin:demo")
    loaded = request.session.get("demo", {})
    exam = get_object_or_404(Exam, pk=loaded.get("exam"))
    return render(request, "admin/demo.html", {"exam": exam, "passwords": loaded["passwords"].items()})
