"""Running workers inside this process, be it the server or a worker of its own."""

import logging
import os
import signal
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread

from django.db import Error, close_old_connections

from essaygrader.celery import build_app
from essaygrader.database import describe_fault, erase_deleted
from essaygrader.jobs.models import Job, Queue, Worker
from essaygrader.workers.housekeeping import TIDY_SECONDS, Housekeeper
from essaygrader.workers.pulse import PULSE_SECONDS, Pulse, worker_name
from essaygrader.workers.running import stopping

logger = logging.getLogger(__name__)

MOST_THREADS = 8  # Beyond this, another worker does more than another thread.


@contextmanager
def working(queues: Sequence[str]) -> Iterator[list[Thread]]:
    """Run a worker thread for each queue. Leaving the block ends the process."""
    # A page gives up the interpreter's lock at each database call, and waits this long to win it back from a worker.
    sys.setswitchinterval(0.001)
    _cap_model_threads()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threads = {queue: _thread(queue) for queue in queues}
    pulse, status = Pulse(threads), 0
    try:
        with suppress(Error):
            pulse.show_alive()  # Before the first job, which would else look abandoned.
        for thread in threads.values():
            thread.start()
        if queues:
            repeat(pulse.beat, PULSE_SECONDS)
        if Queue.QUICK in queues:
            repeat(Housekeeper().tidy, TIDY_SECONDS)
        yield list(threads.values())
    except KeyboardInterrupt:
        pass
    except Exception:
        logger.exception("Stopping after an error.")
        status = 1
    stopping.set()
    with suppress(sqlite3.Error):
        erase_deleted()
    with suppress(Error):
        names = [worker_name(queue) for queue in queues]
        Job.objects.filter(worker__in=names).put_back()
        Worker.objects.filter(name__in=names).delete()
    os._exit(status)  # A thread inside torch can be neither interrupted nor safely left to the interpreter's exit.


def repeat(chore: Callable[[], None], seconds: float) -> None:
    """In a thread of its own, which outlives every failure: a worker without a pulse would lose all its jobs."""

    def run() -> None:
        last_fault = ""
        while not stopping.is_set():
            try:
                close_old_connections()
                chore()
                last_fault = ""
            except (Error, sqlite3.Error) as error:
                if (fault := describe_fault(error)) != last_fault:
                    logger.warning("%s. Work goes on when that is over.", fault)
                last_fault = fault
            except Exception:
                logger.exception("%s failed.", chore.__qualname__)
            stopping.wait(seconds)

    Thread(target=run, name=chore.__qualname__, daemon=True).start()


def _cap_model_threads() -> None:
    """torch reads these when it is first imported. Left alone, it takes every core and spins on them while idle."""
    cpus = os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(cpus, max(2, cpus // 2), MOST_THREADS)))
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def _thread(queue: str) -> Thread:
    # An app each, because the queues to consume are a setting of the app, read again on every reconnection.
    worker = build_app().WorkController(
        hostname=worker_name(queue),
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

    return Thread(target=run, name=queue, daemon=True)
