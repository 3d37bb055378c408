import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.errors import GoneError

LINK_LIFETIME = timedelta(days=7)


class Role(models.TextChoices):
    ADMIN = "admin", _("Administrator")
    TEACHER = "teacher", _("Teacher")
    RATER = "rater", _("Rater")


class User(AbstractUser):
    # One name, because Japanese names do not come as first and last.
    first_name = last_name = None  # type: ignore[assignment]
    name = models.CharField(_("Name"), max_length=100, blank=True)
    role = models.CharField(_("Role"), max_length=10, choices=Role, default=Role.RATER)

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN or self.is_superuser

    @property
    def can_set_exams(self) -> bool:
        return self.role == Role.TEACHER or self.is_admin


def active_admins() -> models.QuerySet[User]:
    return User.objects.filter(models.Q(role=Role.ADMIN) | models.Q(is_superuser=True), is_active=True)


def link_expiry() -> datetime:
    return timezone.now() + LINK_LIFETIME


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class OneTimeLink(models.Model):
    """A link that expires and works once. Only its digest is stored, so a backup lets no one in."""

    token_digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(default=link_expiry)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: Any) -> str:
        """Store a new link, and give the token for its URL."""
        token = secrets.token_urlsafe(24)
        cls._default_manager.create(token_digest=digest(token), **fields)
        return token

    @classmethod
    def find(cls, token: str) -> Self | None:
        return cls._default_manager.filter(token_digest=digest(token), expires_at__gt=timezone.now()).first()

    def use_up(self) -> None:
        """Call it in the transaction that acts on the link: of two people who race, one finds it gone."""
        if not self.delete()[0]:
            raise GoneError


class Invitation(OneTimeLink):
    """Lets its holder create an account."""

    role = models.CharField(max_length=10, choices=Role)
    issuer = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")

    @property
    def purpose(self) -> str:
        return self.get_role_display()


class PasswordReset(OneTimeLink):
    """Lets its holder choose a new password for an account."""

    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="+")
    issuer = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")

    purpose = _("Link to reset the password")
