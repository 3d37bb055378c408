"""Each worker's sign of life, and how it makes up for whatever the broker or a crash loses."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from celery import bootsteps
from celery.worker.state import active_requests
from django.conf import settings
from django.db import Error, close_old_connections
from django.db.models import F
from django.utils import timezone

from essaygrader.autoscore.inputs import resources
from essaygrader.autoscore.jobs import release
from essaygrader.autoscore.models import Job, Queue, ScoreSheet, Trial, Worker
from essaygrader.autoscore.outbox import send
from essaygrader.autoscore.queueing import request_scoring
from essaygrader.intake.models import Upload

logger = logging.getLogger(__name__)

PULSE_SECONDS = 1
RESENT_AT_ONCE = 20
TIDY_SECONDS = 600
KEPT_FOR = timedelta(days=1)


class Pulse(bootsteps.StartStopStep):
    """Runs in a thread of its own, so it goes on through a long job and while the broker is down."""

    requires = ("celery.worker.components:Pool",)

    def start(self, worker: Any) -> None:
        self.hostname = worker.hostname
        self.queues = list(worker.app.amqp.queues.consume_from)
        self.stopped = threading.Event()
        _show_alive(self.hostname, self.queues)  # Before its first job, which would else look abandoned.
        threading.Thread(target=self.run, daemon=True).start()

    def stop(self, worker: Any) -> None:
        self.stopped.set()

    def run(self) -> None:
        # After a sleep of this computer or an outage of the database, every worker looks dead for a moment.
        steady_since = last_beat = time.time()
        tidied_at, is_reachable = 0.0, True
        while not self.stopped.wait(PULSE_SECONDS):
            try:
                close_old_connections()
                if time.time() - last_beat > settings.WORKER_TIMEOUT / 2:
                    steady_since = time.time()
                _show_alive(self.hostname, self.queues)
                last_beat = time.time()
                if last_beat - steady_since > 2 * PULSE_SECONDS:
                    release(Job.objects.abandoned())
                self.find_work()
                if Queue.QUICK in self.queues and last_beat - tidied_at > TIDY_SECONDS:
                    if not tidied_at:
                        _rescore_outdated()
                    tidied_at = last_beat
                    forget_the_past()
                is_reachable = True
            except Error as error:
                if is_reachable:
                    logger.warning("The database cannot be reached (%s). Work waits for it.", type(error).__name__)
                is_reachable = False
            except Exception:  # A worker without a pulse would have every job taken from it.
                logger.exception("A pulse failed.")

    def find_work(self) -> None:
        """An idle worker beside a waiting job means that a message was lost, or that a job was dropped half-way."""
        idle_at = timezone.now()
        if any(request.hostname == self.hostname for request in list(active_requests)):
            return
        release(Job.objects.running().filter(worker=self.hostname, started_at__lt=idle_at))
        waiting = Job.objects.queued().filter(queue__in=self.queues, created_at__lt=idle_at - timedelta(seconds=1))
        send(list(waiting.only("queue")[:RESENT_AT_ONCE]))


def _show_alive(name: str, queues: list[str]) -> None:
    worker = Worker(name=name, queues=queues)
    Worker.objects.bulk_create([worker], update_conflicts=True, unique_fields=["name"], update_fields=["seen_at"])


def forget_the_past() -> None:
    long_ago = timezone.now() - KEPT_FOR
    Upload.objects.expired().delete()
    Worker.objects.filter(seen_at__lt=long_ago).delete()
    Trial.objects.filter(jobs__finished_at__lt=long_ago).delete()
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=long_ago).delete()


def _rescore_outdated() -> None:
    """Redo the scores that other settings or an older version gave."""
    # A new job in place of one that has just killed this worker would start counting its tries afresh.
    tried = Job.objects.for_class().filter(queue=Queue.QUICK, method=F("prompt__method")).exclude(state=Job.State.DONE)
    shown = ScoreSheet.objects.filter(method=F("prompt__method"), prompt__exam__locked_at=None)
    shown = shown.exclude(prompt__in=tried.exclude(failure=Job.Failure.RESOURCE).values("prompt"))
    for sheet in shown.select_related("prompt").defer("scores"):
        if sheet.resources != resources():
            request_scoring(sheet.prompt)
