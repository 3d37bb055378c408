from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from essaygrader.accounts.forms import SignUpForm
from essaygrader.accounts.invitations import sign_up
from essaygrader.accounts.models import Invitation


@login_not_required
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.find(token)
    if not invitation:
        return render(request, "accounts/link_expired.html", status=404)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        sign_up(request, form, invitation, invitation.role)
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form, "invitation": invitation})
