from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that was sent. It is kept for a day, so that the same form sent again can be recognised."""

    digest = models.CharField(max_length=64, unique=True)
    led_to = models.TextField(blank=True, help_text="Where its answer redirected. Empty while it is being handled.")
    at = models.DateTimeField(default=timezone.now, db_index=True)
