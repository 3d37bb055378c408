"""Asking for work to be done."""

import logging
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from kombu.exceptions import OperationalError

from essaygrader.accounts.models import User
from essaygrader.autoscore.models import Job, Queue, Trial
from essaygrader.celery import app
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt

logger = logging.getLogger(__name__)


def request_scoring(prompt: Prompt, method: str | None = None) -> None:
    """Bring a prompt's machine scores up to date, by its own method unless one is named."""
    enqueue([Job(prompt=prompt, method=method or prompt.method, queue=Queue.QUICK)])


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


def send(jobs: Sequence[Job]) -> None:
    try:
        for job in jobs:
            app.send_task("run_scoring_job", [job.pk], queue=job.queue)
    except OperationalError:
        logger.warning("The broker cannot be reached. Queued jobs will be sent when it is back.")
