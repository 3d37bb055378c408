import uuid
from datetime import timedelta
from io import BytesIO
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.archives import File

LIFETIME = timedelta(hours=2)


class UploadQuerySet(models.QuerySet["Upload"]):
    def expired(self) -> Self:
        return self.filter(created_at__lt=timezone.now() - LIFETIME)

    def waiting(self) -> Self:
        return self.exclude(pk__in=self.expired())


class Upload(models.Model):
    """Files that wait in a preview. They are deleted on import, on cancelling, or when they expire."""

    class Kind(models.TextChoices):
        ESSAYS = "essays", _("Essays")
        ROSTER = "roster", _("Roster")
        SCORES = "scores", _("Scores marked on paper")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    created_at = models.DateTimeField(default=timezone.now)
    listing = models.JSONField(help_text="Each file's name and size.")
    content = models.BinaryField(help_text="The files, one after another.")

    objects = UploadQuerySet.as_manager()

    class Meta:
        app_label = "exams"  # Its table and migrations belong to that app.

    @property
    def title(self) -> str:
        """The first file's name, and how many there are."""
        return self.listing[0][0] + (f" … ({len(self.listing)})" if self.listing[1:] else "")

    @property
    def files(self) -> list[File]:
        content = BytesIO(self.content)
        return [File(name, content.read(size)) for name, size in self.listing]

    @files.setter
    def files(self, files: list[File]) -> None:
        self.listing = [(file.name, len(file.data)) for file in files]
        self.content = b"".join(file.data for file in files)


class Heading(models.Model):
    """A column's header, and the prompt that its essays went to the last time."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="+")
    wording = models.TextField()

    class Meta:
        app_label = "exams"


class LastImport(models.Model):
    """What an exam's latest import of essays or of a roster changed. The history has the texts that it replaced."""

    exam = models.OneToOneField(Exam, on_delete=models.CASCADE, related_name="+")
    file_name = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    students = models.JSONField(help_text="Each changed row's key, with its values before and after.")
    essays = models.JSONField(help_text="The same for essays.")
    prompts = models.JSONField(help_text="Those that it created, as it created them.")
    headings = models.JSONField(help_text="As they were before it.")
    id_name = models.TextField(help_text="As it was before it.")
    last_event_before = models.BigIntegerField()

    class Meta:
        app_label = "exams"


class AwaitingRaters(models.Model):
    """A prompt whose newly imported essays are still being shared among the raters."""

    prompt = models.OneToOneField(Prompt, on_delete=models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        app_label = "exams"
