"""Waking workers through the broker, from a thread of its own, so that nothing waits for a broker that is slow or away.

A message may be dropped at any point: an idle worker that sees a waiting job in the database wakes itself.
"""

import logging
import threading
from contextlib import suppress
from functools import cache
from queue import Full, Queue

from essaygrader.celery import app

logger = logging.getLogger(__name__)

MOST_WAITING = 200
MOST_WOKEN = 20

_outbox: Queue[str] = Queue(MOST_WAITING)


def wake(queue: str, workers: int = 1) -> None:
    _start_sending()
    with suppress(Full):
        for _ in range(min(workers, MOST_WOKEN)):
            _outbox.put_nowait(queue)


@cache
def _start_sending() -> None:
    threading.Thread(target=_keep_sending, name="outbox", daemon=True).start()


def _keep_sending() -> None:
    is_reachable = True
    while True:
        queue = _outbox.get()
        try:
            app.send_task("work_on", [queue], queue=queue)
            is_reachable = True
        except Exception as error:  # Whatever it was, this thread must live on.
            if is_reachable:
                logger.warning("The broker cannot be reached (%s). Jobs wait until it is back.", type(error).__name__)
            is_reachable = False
