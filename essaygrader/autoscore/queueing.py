"""Asking for work to be done."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from essaygrader.accounts.models import User
from essaygrader.autoscore.models import Job, Queue, Trial
from essaygrader.autoscore.outbox import send
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt


def request_scoring(prompt: Prompt, method: str | None = None) -> None:
    """Bring a prompt's machine scores up to date, by its own method unless one is named."""
    enqueue([Job(prompt=prompt, method=method or prompt.method, queue=Queue.QUICK)])


def score_when_measured(prompt: Prompt, method: str) -> None:
    """Ask for the class's scores, unless more chunks are to come. Call it inside `changing`."""
    if not prompt.jobs.for_class().unfinished().filter(method=method, queue=Queue.MODELS).exists():
        request_scoring(prompt, method)


def retry_failed(prompt: Prompt, method: str | None = None) -> None:
    with changing(prompt.exam_id):
        prompt.jobs.failed().filter(method=method or prompt.method).delete()
        request_scoring(prompt, method)


@transaction.atomic
def request_trial(prompt: Prompt, author: User, text: str) -> Trial:
    prompt.trials.filter(author=author).delete()
    trial = prompt.trials.create(author=author, text=text)
    enqueue([Job(prompt=prompt, method=prompt.method, queue=Queue.QUICK, trial=trial)])
    return trial


def enqueue(jobs: Sequence[Job]) -> None:
    transaction.on_commit(partial(send, Job.objects.bulk_create(jobs)))
