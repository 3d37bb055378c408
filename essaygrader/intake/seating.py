"""Sharing a large import among the raters a slice at a time, since SQLite lets only one exam write at once.

The essays themselves are stored in one transaction, together with a note that they await their raters.
"""

from contextlib import suppress
from datetime import timedelta
from time import sleep

from django.db.models import QuerySet
from django.utils import timezone

from essaygrader.errors import GoneError
from essaygrader.exams.locking import ExamLockedError, changing
from essaygrader.exams.models import Prompt
from essaygrader.intake.models import AwaitingRaters, LastImport
from essaygrader.marking.allocation import allocate

ABANDONED_AFTER = timedelta(minutes=1)
SLICE = 1000
"""Essays."""
PAUSE = 0.11
"""In seconds. A writer that waits for SQLite tries again every tenth of a second."""


def seat_or_defer(prompts: list[Prompt], essay_count: int) -> None:
    """Call it in the import's transaction, and `seat_waiting_essays` after it."""
    if essay_count <= SLICE:
        for prompt in prompts:
            allocate(prompt)
    else:
        AwaitingRaters.objects.bulk_create([AwaitingRaters(prompt=each) for each in prompts], ignore_conflicts=True)


def seat_waiting_essays(exam_id: int) -> None:
    _seat(AwaitingRaters.objects.filter(prompt__exam=exam_id))


def seat_abandoned_essays() -> None:
    """Finish what a stopped server left. A recent import is still seeing to its own."""
    recent = LastImport.objects.filter(at__gt=timezone.now() - ABANDONED_AFTER).values("exam")
    _seat(AwaitingRaters.objects.filter(prompt__exam__locked_at=None).exclude(prompt__exam__in=recent))


def _seat(waiting: QuerySet[AwaitingRaters]) -> None:
    room = SLICE
    for note in waiting.select_related("prompt"):
        with suppress(ExamLockedError, GoneError):
            while True:
                with changing(note.prompt.exam_id):
                    room -= allocate(note.prompt, most=room)
                    if room:
                        note.delete()
                        break
                sleep(PAUSE)
                room = SLICE
