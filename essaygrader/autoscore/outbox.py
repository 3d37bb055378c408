"""Telling the broker of jobs, from a thread of its own, so that nothing waits for a broker that is slow or away.

A message may be dropped at any point: workers look in the database for jobs that they were never told of.
"""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from queue import Full, Queue

from essaygrader.autoscore.models import Job
from essaygrader.celery import app

logger = logging.getLogger(__name__)

MOST_WAITING = 200

_outbox: Queue[Sequence[Job]] = Queue(MOST_WAITING)


def send(jobs: Sequence[Job]) -> None:
    if jobs:
        _start_sending()
        with suppress(Full):
            _outbox.put_nowait(jobs)


@cache
def _start_sending() -> None:
    threading.Thread(target=_keep_sending, name="outbox", daemon=True).start()


def _keep_sending() -> None:
    is_reachable = True
    while True:
        try:
            for job in _outbox.get():
                app.send_task("run_scoring_job", [job.pk], queue=job.queue)
            is_reachable = True
        except Exception as error:  # Whatever it was, this thread must live on.
            if is_reachable:
                logger.warning("The broker cannot be reached (%s). Jobs wait until it is back.", type(error).__name__)
            is_reachable = False
