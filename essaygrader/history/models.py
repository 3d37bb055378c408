from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    EXAM_CREATED = "exam_created", _("Exam created")
    EXAM_CHANGED = "exam_changed", _("Exam settings changed")
    EXAM_LOCKED = "exam_locked", _("Exam locked")
    EXAM_UNLOCKED = "exam_unlocked", _("Exam unlocked")
    EXAM_DELETED = "exam_deleted", _("Exam deleted")
    EXAM_ARCHIVED = "exam_archived", _("Exam archived")
    EXAM_RESTORED = "exam_restored", _("Exam taken out of the archive")
    REFERENCE_CHANGED = "reference_changed", _("Reference text changed")
    PROMPT_CHANGED = "prompt_changed", _("Prompt changed")
    PROMPT_DELETED = "prompt_deleted", _("Prompt deleted")
    RUBRIC_CHANGED = "rubric_changed", _("Rubric changed")
    SCHEME_CHANGED = "scheme_changed", _("Marking scheme changed")
    ROSTER_IMPORTED = "roster_imported", _("Roster imported")
    STUDENT_CHANGED = "student_changed", _("Student's name or id changed")
    IMPORT_UNDONE = "import_undone", _("Import undone")
    ESSAYS_ADDED = "essays_added", _("Essays added")
    ESSAY_CORRECTED = "essay_corrected", _("Transcription corrected")
    ESSAY_DELETED = "essay_deleted", _("Essay deleted")
    ESSAY_PROMOTED = "essay_promoted", _("Made a model answer")
    ESSAY_DEMOTED = "essay_demoted", _("No longer a model answer")
    RATER_ADDED = "rater_added", _("Rater added")
    RATER_REMOVED = "rater_removed", _("Rater removed")
    RATER_CHANGED = "rater_changed", _("Rater's duties changed")
    REASSIGNED = "reassigned", _("Essays reassigned")
    DRAFT_SET_ASIDE = "draft_set_aside", _("Unconfirmed marks set aside")
    RATED = "rated", _("Marked")
    SENT_BACK = "sent_back", _("Sent back to raters")
    MARKS_KEPT = "marks_kept", _("Marks kept after a correction")
    DECIDED = "decided", _("Final score decided")
    DECISION_WITHDRAWN = "decision_withdrawn", _("Decision withdrawn")
    MARKS_REFITTED = "marks_refitted", _("Marks affected by a rubric change")
    ANCHOR_CHANGED = "anchor_changed", _("Anchor essay changed")
    DEDUCTED = "deducted", _("Deduction changed")
    POINTS_CONFIRMED = "points_confirmed", _("Key points confirmed")
    NOTE_RELEASED = "note_released", _("Note released to the student")
    SECOND_RATERS_CALLED = "second_raters_called", _("Essays sent to a second rater")
    EXCUSED = "excused", _("Absence excused")
    EXCUSE_WITHDRAWN = "excuse_withdrawn", _("Absence no longer excused")
    LINK_REPLACED = "link_replaced", _("Personal link replaced")
    LINK_OPENED = "link_opened", _("Student's page opened")
    RETURNED = "returned", _("Essays returned")
    RETURN_WITHDRAWN = "return_withdrawn", _("Return withdrawn")
    TEAM_CHANGED = "team_changed", _("Role changed")
    CALIBRATION_ADDED = "calibration_added", _("Chosen for calibration")
    CALIBRATION_REMOVED = "calibration_removed", _("Taken out of the calibration")
    MARKING_OPENED = "marking_opened", _("Marking opened after calibration")
    CUT_OFF_CHANGED = "cut_off_changed", _("Cut-off changed")
    REFERRED = "referred", _("Sent to a further reading")
    REFERRAL_CALLED_OFF = "referral_called_off", _("Further reading called off")
    DISCLOSED = "disclosed", _("Scores disclosed")
    EXPORTED = "exported", _("Exported")


class Event(models.Model):
    """One change. Rows are only ever added, until their exam is deleted."""

    # Plain numbers, because every other app builds on this one, and an event outlives its essay.
    exam_id = models.BigIntegerField(null=True, db_index=True)
    essay_id = models.BigIntegerField(null=True, db_index=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    actor_name = models.CharField(max_length=150, default="", help_text="As it was at the time.")
    action = models.CharField(max_length=30, choices=Action)
    subject = models.TextField(blank=True, help_text="What was changed, as it was called at the time.")
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __init__(self, *args: Any, **fields: Any) -> None:
        if "actor" in fields:
            fields.setdefault("actor_name", str(fields["actor"]))
        super().__init__(*args, **fields)
