import uuid
from datetime import timedelta
from io import BytesIO
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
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
    def files(self) -> list[File]:
        content = BytesIO(self.content)
        return [File(name, content.read(size)) for name, size in self.listing]

    @files.setter
    def files(self, files: list[File]) -> None:
        self.listing = [(file.name, len(file.data)) for file in files]
        self.content = b"".join(file.data for file in files)
