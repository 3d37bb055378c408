from django.db import models
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Essay, Exam


class ConfirmedPoints(models.Model):
    """How far an essay covers each key point, as a teacher confirmed it in version 0.1. Sheets still print it."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="confirmed_points")
    basis = models.CharField(max_length=32, help_text="A digest of the essay's revision and the key points.")
    coverage = models.JSONField(help_text="A Coverage for each key point, in order.")


class CutOff(models.Model):
    """A line through one ranked list."""

    class By(models.TextChoices):
        RANK = "rank", _("Rank")
        POINTS = "points", _("Total")

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="cut_offs")
    column = models.TextField(blank=True, help_text="The roster's column that makes the groups; empty for everyone.")
    group = models.TextField(blank=True)
    by = models.CharField(_("Draw the line by"), max_length=6, choices=By)
    value = models.FloatField(_("Last rank, or lowest total"))
    margin = models.FloatField(_("Points that count as near"))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exam", "column", "group"], name="one_cut_off_per_list")]
