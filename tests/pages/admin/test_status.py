from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from essaygrader.autoscore.queueing import scoring_job
from essaygrader.jobs.models import Job, Worker
from tests.services import free_port


def test_health_needs_a_living_worker(db, client):
    assert client.get("/healthz").status_code == 503
    Worker.objects.create(name="quick@here", queues=["quick"])
    assert client.get("/healthz").status_code == 200
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert client.get("/healthz").status_code == 503


def test_the_status_page_shows_workers_queues_failures_and_the_last_backup(admin, prompt, essays, client_of):
    Worker.objects.create(name="models@here", queues=["models"], loaded_models=["some/encoder"])
    failed = {"state": Job.State.FAILED, "failure": Job.Failure.RESOURCE, "error": "No such model."}
    scoring_job(Job.Kind.MEASURE_CHUNK, "models", prompt, "auto", **failed).save()
    client = client_of(admin)
    page = client.get(reverse("admin:status"))
    assert [(queue.name, queue.workers, queue.waiting) for queue in page.context["queues"]] == [
        ("quick", 0, Job.objects.queued().count()),
        ("bulk", 0, 0),
        ("models", 1, 0),
    ]
    for words in (
        "models@here",
        "some/encoder",
        "No such model.",
        "worker --queue quick",
        "No backup",
        "run.py restore",
    ):
        assert words in page.text

    client.get(reverse("admin:backup")).getvalue()
    assert "Downloaded" in client.get(reverse("admin:status")).text


def test_the_status_page_says_when_redis_is_down(admin, client_of, settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    assert "Redis does not answer" in client_of(admin).get(reverse("admin:status")).text
