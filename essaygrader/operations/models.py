from django.db import OperationalError, models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Backup(models.Model):
    """A note that a backup was made, for the status page."""

    class Occasion(models.TextChoices):
        COMMAND = "command", _("From the command line")
        DOWNLOAD = "download", _("Downloaded")
        UPGRADE = "upgrade", _("Before an upgrade")

    occasion = models.CharField(max_length=10, choices=Occasion)
    made_at = models.DateTimeField(default=timezone.now)


def note_backup(occasion: Backup.Occasion) -> bool:
    """Whether it could be noted. A backup is needed most when the database can no longer be written to."""
    try:
        Backup.objects.create(occasion=occasion)
    except OperationalError:
        return False
    return True
