from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from essaygrader.demo.exam import load_demo
from essaygrader.pages.request import Request, require_admin


@require_POST
def demo(request: Request) -> HttpResponse:
    require_admin(request)
    exam, passwords = load_demo(request.user)
    return render(request, "admin/demo.html", {"exam": exam, "passwords": passwords.items()})
