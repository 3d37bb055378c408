from django.db import models

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Prompt
from essaygrader.jobs import models as jobs  # noqa: F401 (their tables belong to this app)


class Trial(models.Model):
    """An answer that a teacher typed to see how it would score."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="trials")
    author = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    text = models.TextField()
    prompt_revision = models.PositiveIntegerField(null=True)
    measurement = models.JSONField(null=True)
    score = models.JSONField(null=True, help_text="A MachineScore.")


class Measurement(models.Model):
    """The slow half of scoring one essay, kept so that it is done once."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="measurements")
    method = models.CharField(max_length=20)
    setup = models.CharField(max_length=32, help_text="A digest of the prompt and the models.")
    inputs = models.CharField(max_length=32, help_text="A digest of those and the essay.")
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "method", "setup"], name="measured_once")]


class LlmReading(models.Model):
    """What the school's language model made of one essay, or why it made nothing of it."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE, related_name="+")
    inputs = models.CharField(max_length=32, help_text="A digest of the model, what it was asked, and the essay.")
    data = models.JSONField(null=True, help_text="A scoring.llm.reply.Reading.")
    failure = models.CharField(max_length=20, blank=True)
    tries = models.PositiveIntegerField(default=0, help_text="How often it was sent in vain.")


class LlmCheck(models.Model):
    """How a language model did on the built-in sample."""

    model = models.CharField(max_length=32, help_text="A digest of its address and name.")
    language = models.CharField(max_length=2)
    result = models.JSONField(help_text="A scoring.llm.trust.Trust.")
    checked_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "language"], name="checked_once")]


class ScoreSheet(models.Model):
    """One method's scores for one prompt. Each depends on the whole class, so they are replaced together."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="sheets")
    method = models.CharField(max_length=20)
    prompt_revision = models.PositiveIntegerField()
    resources = models.JSONField(help_text="The method's version, and what its resources were set to.")
    models_used = models.JSONField(default=list)
    snapshot_at = models.DateTimeField(help_text="When its inputs were read.")
    scores = models.JSONField(help_text="A MachineScore by essay id.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "method"], name="one_sheet_per_method")]
