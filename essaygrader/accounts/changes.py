"""Changing an account: its role, whether it may log in, and its password."""

from axes.utils import reset as lift_lockout
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction

from essaygrader.accounts.models import Invitation, PasswordReset, Role, User, active_admins


class LastAdminError(Exception):
    """The change would leave no one who can manage accounts."""


@transaction.atomic
def change_access(user: User, *, role: str, is_active: bool) -> None:
    # Holding the admins' rows stops two of them from removing each other at the same moment.
    admins = list(active_admins().select_for_update(no_key=True).order_by("pk"))
    stays_admin = role == Role.ADMIN and is_active
    if admins == [user] and not stays_admin:
        raise LastAdminError
    user.role, user.is_active, user.is_superuser = role, is_active, user.is_superuser and stays_admin
    user.save(update_fields=["role", "is_active", "is_superuser"])
    if not stays_admin:  # A link that they kept would let them back in.
        Invitation.objects.filter(issuer=user).delete()
        PasswordReset.objects.filter(issuer=user).delete()
    if not is_active:
        PasswordReset.objects.filter(user=user).delete()
        _end_logins(user)


def _end_logins(user: User) -> None:
    """Django only ignores an inactive account's sessions, so they would come back with it."""
    theirs = [each.pk for each in Session.objects.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


@transaction.atomic
def issue_password_reset(user: User, issuer: User) -> str:
    """The token of a new link, which replaces any earlier one."""
    PasswordReset.objects.filter(user=user).delete()
    return PasswordReset.issue(user=user, issuer=issuer)


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """It also ends the account's logins, its reset link and any lock-out."""
    user.set_password(password)
    user.save(update_fields=["password"])
    PasswordReset.objects.filter(user=user).delete()
    lift_lockout(username=user.username)
