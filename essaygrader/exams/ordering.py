"""The order of an exam's prompts, and of its students."""

import re
import unicodedata
from functools import lru_cache

from django.db.models import F

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.history.models import Action, Event


@lru_cache(maxsize=20_000)
def natural(code: str) -> tuple[tuple[int | str, ...], str]:
    """What to sort ids by, so that 1-2-2 comes before 1-2-10, as it does in a register."""
    pieces = re.split(r"(\d+)", unicodedata.normalize("NFKC", code).casefold())
    return tuple(int(piece) if index % 2 else piece for index, piece in enumerate(pieces)), code


def move_prompt(prompt: Prompt, number: int, actor: User) -> None:
    """Give a prompt this number, and number all of them from 1. Essays and marks go with their prompts."""
    with changing(prompt.exam_id) as exam:
        prompts = list(exam.prompts.all())
        prompts.remove(moved := still_there(exam.prompts.all(), pk=prompt.pk))
        prompts.insert(min(max(number - 1, 0), len(prompts)), moved)
        # No two may share a number, even for a moment.
        exam.prompts.update(number=F("number") + max(each.number for each in prompts))
        events = []
        for position, each in enumerate(prompts, 1):
            before, each.number = each.label, position
            if each.label != before:
                event = Event(exam_id=exam.pk, actor=actor, action=Action.PROMPT_CHANGED, subject=str(each))
                event.before, event.after = before, each.label
                events.append(event)
        Prompt.objects.bulk_update(prompts, ["number"])
        Event.objects.bulk_create(events)
