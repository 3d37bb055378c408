import threading

from celery import Task, shared_task

from essaygrader.autoscore.jobs import run_job
from essaygrader.autoscore.models import Job


@shared_task(name="run_scoring_job", bind=True)
def run_scoring_job(task: Task, job_id: int) -> None:
    # A teacher is watching a trial answer, so it goes ahead of whatever is queued.
    trials = Job.objects.queued().filter(queue=task.request.delivery_info["routing_key"]).exclude(trial=None)
    for pk in [*trials.values_list("pk", flat=True), job_id]:
        # The thread bears its worker's name. Celery's `request.hostname` is only the machine's.
        run_job(pk, threading.current_thread().name)
