"""The backup that the server makes each day by itself. Its files are the only record of it."""

import logging
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from essaygrader.accounts.models import User
from essaygrader.database import LOW_BYTES, free_bytes
from essaygrader.operations.backup import UNFINISHED, backups_folder, save_backup

logger = logging.getLogger(__name__)

CHECK_SECONDS = 600
NAME = "daily-%Y-%m-%d.backup"


def daily_backups() -> dict[date, Path]:
    """Oldest first. A file of any other name is someone else's, and is never touched."""
    found = {}
    for path in sorted(backups_folder().glob("daily-????-??-??.backup")):
        with suppress(ValueError):
            found[date.fromisoformat(path.stem.removeprefix("daily-"))] = path
    return found


def back_up_daily() -> None:
    """Make today's backup if there is none, and only then drop the oldest."""
    path = backups_folder() / timezone.localdate().strftime(NAME)
    # Backups of an empty database must never push out those from before it was lost.
    if not settings.DAILY_BACKUPS or path.exists() or not User.objects.exists():
        return
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with suppress(Timeout), FileLock(settings.DATA / "daily.lock", timeout=0, mode=0o600):  # Servers may share it.
        for unfinished in path.parent.glob(f"{UNFINISHED}daily-*"):
            shutil.rmtree(unfinished)
        earlier = [each for each in daily_backups().values() if each != path]
        if free_bytes() < LOW_BYTES + (earlier[-1].stat().st_size if earlier else 0):
            logger.warning("Today's backup waits for room on the disk, which marking needs first.")
            return
        save_backup(path)
        for old in earlier[::-1][settings.DAILY_BACKUPS - 1 :]:
            old.unlink()
