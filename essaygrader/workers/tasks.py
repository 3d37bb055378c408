from celery import shared_task

from essaygrader.workers.pulse import worker_name
from essaygrader.workers.running import work_through


@shared_task(name="work_on")
def work_on(queue: str) -> None:
    work_through(queue, worker_name(queue))
