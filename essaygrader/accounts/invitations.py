"""Turning a one-time link into an account."""

from essaygrader.accounts.models import Invitation, Role, active_admins


def invite_first_admin() -> str | None:
    """A fresh token for as long as the installation has no admin. Earlier ones stop working."""
    if active_admins().exists():
        return None
    Invitation.objects.filter(role=Role.ADMIN).delete()
    return Invitation.issue(role=Role.ADMIN)
