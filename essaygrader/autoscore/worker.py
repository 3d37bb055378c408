"""Running workers inside this process, be it the server or a worker of its own."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import Error
from django.db.models import F

from essaygrader.autoscore.models import Job, Queue, Worker
from essaygrader.celery import build_app

logger = logging.getLogger(__name__)

MOST_THREADS = 8  # Beyond this, another worker does more than another thread.


@contextmanager
def working(queues: Sequence[str]) -> Iterator[list[threading.Thread]]:
    """Run a worker thread for each queue. Leaving the block ends the process."""
    # A page gives up the interpreter's lock at each database call, and waits this long to win it back from a worker.
    sys.setswitchinterval(0.001)
    _cap_model_threads()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    names = {queue: f"{queue}@{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}" for queue in queues}
    status = 0
    try:
        yield [_start(queue, name) for queue, name in names.items()]
    except KeyboardInterrupt:
        pass
    except Exception:
        logger.exception("Stopping after an error.")
        status = 1
    with suppress(Error):
        # Being stopped on purpose is not one of a job's three tries.
        mine = Job.objects.running().filter(worker__in=names.values())
        mine.update(state=Job.State.QUEUED, attempts=F("attempts") - 1)
        Worker.objects.filter(name__in=names.values()).delete()
    os._exit(status)  # A thread inside torch can be neither interrupted nor safely left to the interpreter's exit.


def is_working_here() -> bool:
    return Worker.objects.alive().filter(name__contains=f"@{socket.gethostname()}:").exists()


def _cap_model_threads() -> None:
    """torch reads these when it is first imported. Left alone, it takes every core and spins on them while idle."""
    cpus = os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(cpus, max(2, cpus // 2), MOST_THREADS)))
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def _start(queue: str, name: str) -> threading.Thread:
    # An app each, because the queues to consume are a setting of the app, read again on every reconnection.
    worker = build_app().WorkController(
        hostname=name,
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        use_eventloop=False,  # There is only one event loop to a process.
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )

    def run() -> None:
        if queue == Queue.MODELS and sys.platform == "linux":
            os.nice(15)  # There it lowers only this thread, and those that torch starts from it, so pages go first.
        worker.start()

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return thread
