"""How later apps hear of a change, inside the transaction that makes it."""

from collections.abc import Iterable

from django.db.models import F
from django.dispatch import Signal

from essaygrader.exams.models import Prompt

prompt_changed = Signal()
"""A prompt's essays, references or marks changed. Sent with `prompt`, and `essays=True` if its essays did.

`more_may_follow=True` says that it is one of many small changes, such as a class handing in. `marks=True` says
that nothing but raters' marks changed.
"""


def outdate(prompts: Iterable[Prompt]) -> None:
    """Say that what these prompts are scored against has changed: their machine scores are stale until redone."""
    for prompt in prompts:
        Prompt.objects.filter(pk=prompt.pk).update(revision=F("revision") + 1)
        prompt_changed.send(Prompt, prompt=prompt)
