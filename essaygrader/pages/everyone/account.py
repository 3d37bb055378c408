"""What people do with their own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from essaygrader.accounts.changes import set_password
from essaygrader.accounts.models import Invitation, OneTimeLink, PasswordReset, User
from essaygrader.pages.everyone.forms import NameForm, SignUpForm
from essaygrader.pages.request import Request


@login_not_required
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.find(token)
    if not invitation:
        return render(request, "everyone/link_expired.html", status=404)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        sign_up(request, form, invitation, invitation.role)
        return redirect("home")
    context = {"form": form, "invitation": invitation, "is_first_run": not User.objects.exists()}
    return render(request, "everyone/sign_up.html", context)


@login_not_required
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    link = PasswordReset.find(token)
    if not link:
        return render(request, "everyone/link_expired.html", status=404)
    form = SetPasswordForm(link.user, request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            link.use_up()
            set_password(link.user, form.cleaned_data["new_password1"])
        messages.success(request, _("The password was changed. Log in with the new one."))
        return redirect("login")
    return render(request, "everyone/reset_password.html", {"form": form, "person": link.user})


def own_account(request: Request) -> HttpResponse:
    name_form = NameForm(request.POST if "name" in request.POST else None, instance=request.user)
    password_form = PasswordChangeForm(request.user, request.POST if "old_password" in request.POST else None)
    if name_form.is_valid():
        request.user.save(update_fields=["name"])
        messages.success(request, _("Your name was changed."))
    elif password_form.is_valid():
        set_password(request.user, password_form.cleaned_data["new_password1"])
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password was changed, and you were logged out on other devices."))
    else:
        return render(request, "everyone/account.html", {"name_form": name_form, "password_form": password_form})
    return redirect("account")


def sign_up(request: HttpRequest, form: SignUpForm, link: OneTimeLink, role: str) -> User:
    user = form.save(commit=False)
    user.role = role
    with transaction.atomic():
        link.use_up()
        user.save()
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return user
