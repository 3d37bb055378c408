from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Reason(TextChoices):
    """Why an essay goes to a second person where the machine reads second."""

    GAP = "gap", _("The machine differs from the first rater")
    UNSURE = "unsure", _("The machine is unsure")
    FLAG = "flag", _("The machine raised a flag")
    AUDIT = "audit", _("Drawn at random")
    UNCHECKED = "unchecked", _("The machine cannot check it")
    STARTED = "started", _("A second rater had already started")
    TEACHER = "teacher", _("The teacher asked for it")


UNRELATED_TO_SCORES = frozenset({Reason.AUDIT, Reason.UNCHECKED, Reason.STARTED, Reason.TEACHER})
"""With one of these, two people would have read the essay whatever anyone gave it."""
