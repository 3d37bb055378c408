from django.db import models

from essaygrader.exams.models import Essay


class ConfirmedPoints(models.Model):
    """How far an essay covers each key point, as a teacher saw and confirmed it for the feedback sheet."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, related_name="confirmed_points")
    basis = models.CharField(max_length=32, help_text="A digest of the essay's revision and the key points.")
    coverage = models.JSONField(help_text="A Coverage for each key point, in order.")
