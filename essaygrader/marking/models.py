import uuid
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import OneTimeLink, User
from essaygrader.exams.models import Essay, Exam, Member, Prompt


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
    role = models.CharField(max_length=10, choices=Member.Role, blank=True, help_text="Empty for a rater's link.")
    marks_essays = models.BooleanField(default=True)
    settles_disputes = models.BooleanField(default=False)

    @property
    def has_duties(self) -> bool:
        return self.marks_essays or self.settles_disputes

    @property
    def purpose(self) -> str:
        return self.get_role_display() or str(_("Rater") if self.marks_essays else _("Third reader"))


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


class Said(models.Model):
    """What goes with a rater's scores."""

    comment = models.TextField(blank=True, help_text="A private note. No student is shown it.")
    feedback = models.TextField(blank=True, default="", help_text="The comment for the student.")
    remarks = models.JSONField(default=list, help_text="Red pen, for the student: each a start, a quote and a text.")
    assisted = models.BooleanField(default=False, help_text="The rater had seen the machine's score.")
    saw_marks = models.BooleanField(default=False, help_text="The rater had seen someone else's.")

    class Meta:
        abstract = True


class Assignment(Said):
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
    offered = models.JSONField(default=dict, help_text="By key point, the machine's tick that was filled in.")
    settled = models.JSONField(
        default=dict, help_text="The draft's key points that are done, with the essay's revision."
    )
    rater_name = models.CharField(max_length=150, default="", help_text="As it was when they confirmed.")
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
        """The scores and comments that the rater last had on screen."""
        return self.confirmed_work | (self.draft or {})

    @property
    def confirmed_work(self) -> dict[str, Any]:
        said = {"comment": self.comment, "feedback": self.feedback, "remarks": self.remarks}
        return {"scores": self.scores or {}, **said}


class MarkRevision(Said):
    """A mark as it was confirmed at one moment. Rows are only ever added, so they outlast a seat that is vacated."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="mark_revisions")
    rater = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    scores = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "marking_rating"


class ShelvedMark(models.Model):
    """A mark as it was confirmed, while it counts in part or not at all. Its rater's next mark replaces it."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="+")
    rater = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    mark = models.JSONField(help_text="The fields of a Mark.")
    may_return = models.BooleanField(
        help_text="It counts again if the rubric goes back, unlike one that was sent back."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "rater"], name="one_shelved_mark_per_rater")]


class Sighting(models.Model):
    """The ids of one prompt's essays whose scores someone has been shown."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="+")
    marks = models.JSONField(default=list, help_text="Other people's.")
    machine = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "prompt"], name="one_sighting_per_prompt")]


class Decision(models.Model):
    """A third reader's or the teacher's final score, which replaces the raters' mean."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="decision")
    decider = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    scores = models.JSONField(null=True, help_text="Null while a change of rubric has reopened it.")
    draft = models.JSONField(null=True, help_text="The scores as they were given, while the rubric differs.")
    decider_name = models.CharField(max_length=150, default="", help_text="As it was at the time.")
    reason = models.TextField(_("Reason"))
    feedback = models.TextField(blank=True, default="", help_text="For the student, in place of the raters' comments.")
    essay_revision = models.PositiveIntegerField(null=True, help_text="The text that was decided on.")
    decider_was_rater = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False, help_text="The machine's score was in view.")
    is_credit = models.BooleanField(default=False, help_text="Given for handing in, so it says nothing of the text.")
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


class CalibrationPaper(models.Model):
    """An essay that every rater marks on trial."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="calibration")
    is_in_use = models.BooleanField(default=True, help_text="Until marking opens, its seats hold trial marks.")
    cells = models.JSONField(default=list, help_text="From then on: the trial marks and the agreed scores.")


class Referral(models.Model):
    """An essay that needs a third reading although its raters agree."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="referral")


class Phrase(models.Model):
    """A comment that a rater keeps for reuse."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="phrases")
    author = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    text = models.TextField()
    is_shared = models.BooleanField(default=False, help_text="Everyone who marks the exam has it.")

    class Meta:
        ordering = ["id"]


class SecondReading(models.Model):
    """Whether an essay needs a second person, where the machine reads second. It is settled once."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="second_reading")
    is_needed = models.BooleanField()
    reasons = models.JSONField(default=list)
    basis = models.JSONField(default=dict, help_text="The first rater's and the machine's scores at the time.")
    at = models.DateTimeField(default=timezone.now)
