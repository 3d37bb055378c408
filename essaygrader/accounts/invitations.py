"""Turning a one-time link into an account."""

from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest

from essaygrader.accounts.forms import SignUpForm
from essaygrader.accounts.models import Invitation, OneTimeLink, Role, User, active_admins


def invite_first_admin() -> str | None:
    """A fresh token for as long as the installation has no admin. Earlier ones stop working."""
    if active_admins().exists():
        return None
    Invitation.objects.filter(role=Role.ADMIN).delete()
    return Invitation.issue(role=Role.ADMIN)


def sign_up(request: HttpRequest, form: SignUpForm, link: OneTimeLink, role: str) -> User:
    user = form.save(commit=False)
    user.role = role
    with transaction.atomic():
        link.use_up()
        user.save()
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return user
