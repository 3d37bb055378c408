"""Taking up an invitation to an exam's team."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from essaygrader.accounts.models import Role, User
from essaygrader.exams.locking import holding, require_unlocked
from essaygrader.marking import team
from essaygrader.marking.models import RaterInvitation
from essaygrader.marking.policy import Right, may
from essaygrader.pages.everyone.account import sign_up
from essaygrader.pages.everyone.forms import SignUpForm


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = RaterInvitation.find(token)
    if not (link and may(link.inviter, Right.TEACH, link.exam)):
        return render(request, "everyone/link_expired.html", status=404)
    if link.has_duties:
        require_unlocked(link.exam)
    known = request.user if isinstance(request.user, User) else None
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if request.method != "POST" or not (known or form.is_valid()):
        return render(request, "rater/join.html", {"link": link, "form": form})
    with holding(link.exam_id):
        if known:
            link.use_up()
        user = known or sign_up(request, form, link, Role.RATER)
        team.take_up(link, user)
    return redirect("home")
