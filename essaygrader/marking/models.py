import uuid
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import OneTimeLink, User
from essaygrader.exams.models import Essay, Exam


class RaterQuerySet(models.QuerySet["Rater"]):
    def available(self) -> Self:
        """Those who can be given essays."""
        return self.filter(marks_essays=True, user__is_active=True)


class Rater(models.Model):
    """Someone who marks an exam. Removing them leaves the marks that they gave."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="raters")
    user = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    marks_essays = models.BooleanField(default=True)
    settles_disputes = models.BooleanField(default=False)

    objects = RaterQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exam", "user"], name="one_rater_per_user")]

    @property
    def duties(self) -> str:
        return "mark" if not self.settles_disputes else "both" if self.marks_essays else "settle"


class RaterInvitation(OneTimeLink):
    """Lets its holder join an exam, with a new account or the one they have."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="rater_invitations")
    inviter = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    marks_essays = models.BooleanField(default=True)
    settles_disputes = models.BooleanField(default=False)


def label_of(token: uuid.UUID) -> str:
    """What to call an essay without naming its student."""
    return token.hex[:6].upper()


TO_DO = models.Q(scores__isnull=True) | models.Q(draft__isnull=False) | models.Q(is_held=True)
"""Not yet marked, changed since and not confirmed again, or on hold."""


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def confirmed(self) -> Self:
        return self.filter(scores__isnull=False)

    def written(self) -> Self:
        """At every essay but the blanks, whether or not it is transcribed."""
        return self.exclude(essay__characters=0)

    def unconfirmed(self) -> Self:
        return self.filter(scores__isnull=True)

    def to_do(self) -> Self:
        return self.filter(TO_DO)

    def untouched(self) -> Self:
        """Free to hand to someone else without anyone noticing."""
        return self.filter(revision=0, opened_at=None)


class Assignment(models.Model):
    """One rater's seat at one essay, with their marks as they stand."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="assignments")
    rater = models.ForeignKey(User, on_delete=models.PROTECT, related_name="assignments")
    seat = models.PositiveSmallIntegerField(help_text="1 for the first rater, 2 for the second.")
    # Being random, it tells a rater nothing in a URL, and sorting by it gives each rater an order of their own.
    token = models.UUIDField(default=uuid.uuid4, unique=True)
    opened_at = models.DateTimeField(null=True, help_text="When it was first shown, which is the way back.")
    is_held = models.BooleanField(default=False)
    draft = models.JSONField(null=True, help_text="Scores and comment as typed, until they are confirmed.")
    scores = models.JSONField(null=True, help_text="Null until confirmed; then one for every axis of the rubric.")
    comment = models.TextField(blank=True)
    assisted = models.BooleanField(default=False, help_text="The machine's suggestion was in view.")
    essay_revision = models.PositiveIntegerField(default=0, help_text="The text that the scores were given to.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each save, so that a stale tab is caught.")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["essay", "seat"], name="one_rater_per_seat"),
            models.UniqueConstraint(fields=["essay", "rater"], name="one_seat_per_rater"),
        ]

    @property
    def label(self) -> str:
        return label_of(self.token)

    @property
    def work(self) -> dict[str, Any]:
        """The scores and comment that the rater last had on screen."""
        return self.draft or {"scores": self.scores or {}, "comment": self.comment}


class MarkRevision(models.Model):
    """A mark as it was confirmed at one moment. Rows are only ever added, so they outlast a seat that is vacated."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="mark_revisions")
    rater = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    scores = models.JSONField()
    comment = models.TextField(blank=True)
    assisted = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "marking_rating"


class Decision(models.Model):
    """A third reader's or the teacher's final score, which replaces the raters' mean."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="decision")
    decider = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    scores = models.JSONField(null=True, help_text="Null while a change of rubric has reopened it.")
    draft = models.JSONField(null=True, help_text="The scores that survived that change.")
    reason = models.TextField(_("Reason"))
    essay_revision = models.PositiveIntegerField(null=True, help_text="The text that was decided on.")
    decider_was_rater = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False, help_text="The machine's score was in view.")
    at = models.DateTimeField(default=timezone.now)


class Deduction(models.Model):
    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="deduction")
    points = models.FloatField(_("Points to deduct"))
    reason = models.CharField(_("Reason"), max_length=200)


class Anchor(models.Model):
    """An essay that shows raters what earns one score on one axis."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="anchors")
    axis = models.CharField(max_length=40)
    level = models.PositiveSmallIntegerField()
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "axis"], name="one_level_per_axis")]


class Phrase(models.Model):
    """A comment that a rater keeps for reuse."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="phrases")
    author = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    text = models.TextField()

    class Meta:
        ordering = ["id"]


class SecondReading(models.Model):
    """Whether an essay needs a second person, where the machine reads second. It is settled once."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="second_reading")
    is_needed = models.BooleanField()
    reasons = models.JSONField(default=list)
    basis = models.JSONField(default=dict, help_text="The first rater's and the machine's scores at the time.")
    at = models.DateTimeField(default=timezone.now)
