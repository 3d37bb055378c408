"""This process's sign of life, and how it makes up for whatever the broker or a crash loses."""

import os
import secrets
import socket
import time
from collections.abc import Mapping
from threading import Thread

from django.conf import settings

from essaygrader.jobs.models import Job, Worker
from essaygrader.jobs.outbox import wake
from essaygrader.workers.running import release

PULSE_SECONDS = 1
HOST = socket.gethostname()
PROCESS = f"{HOST}:{os.getpid()}:{secrets.token_hex(2)}"  # A container gets the same pid on every start.


def worker_name(queue: str) -> str:
    return f"{queue}@{PROCESS}"


def is_working_here() -> bool:
    return Worker.objects.alive().filter(name__contains=f"@{HOST}:").exists()


class Pulse:
    """It beats in a thread of its own, so it goes on through a long job and while the broker is down."""

    def __init__(self, threads: Mapping[str, Thread]) -> None:
        self.threads = threads
        self.steady_since = self.last_beat = time.time()

    def show_alive(self) -> None:
        queues = [queue for queue, thread in self.threads.items() if thread.is_alive() or not thread.ident]
        Worker.objects.bulk_create(
            [Worker(name=worker_name(queue), queues=[queue]) for queue in queues],
            update_conflicts=True,
            unique_fields=["name"],
            update_fields=["seen_at"],
        )

    def beat(self) -> None:
        self.show_alive()
        # After a sleep of this computer or an outage of the database, every worker looks dead for a moment.
        if time.time() - self.last_beat > settings.WORKER_TIMEOUT / 2:
            self.steady_since = time.time()
        self.last_beat = time.time()
        if self.last_beat - self.steady_since > 2 * PULSE_SECONDS:
            release(Job.objects.abandoned())
        busy = set(Job.objects.running().values_list("worker", flat=True))
        for queue in self.threads:
            # An idle worker beside a waiting job means that a message was lost, or that the job has just come due.
            if worker_name(queue) not in busy and Job.objects.line(queue).exists():
                wake(queue)
