import errno
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from essaygrader.autoscore.queueing import request_trial
from essaygrader.jobs.models import Job, Queue
from essaygrader.workers.housekeeping import Housekeeper
from essaygrader.workers.running import work_through
from scoring import InputError, ResourceError
from tests.factories import add_essays, make_prompt, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def prompt(on_slice, exam):
    prompt = make_prompt(exam, method="with-model")
    add_essays(prompt, 30)
    return prompt


@pytest.fixture
def fail_with(on_slice):
    def set_error(error):
        @on_slice
        def fail(answers):
            if error:
                raise error

    return set_error


@pytest.fixture
def status(client_of, teacher, prompt):
    client, url = client_of(teacher), reverse("teacher:scoring_status", args=[prompt.pk])
    return lambda **sent: (client.post(url, sent) if sent else client.get(url)).text


def test_a_failure_goes_by_itself_once_the_model_is_back(prompt, fail_with, status):
    housekeeper = Housekeeper()
    housekeeper.tidy()
    fail_with(ResourceError("The hub is away."))
    run_jobs()
    assert "tried again by itself" in status() and "hx-trigger" in status()
    housekeeper.tidy()
    assert not Job.objects.queued().exists()

    Job.objects.failed().update(due_at=timezone.now())
    housekeeper.tidy()
    assert "The hub is away." in status()
    fail_with(None)
    run_jobs()
    assert "notice" not in status() and "hx-trigger" not in status()
    assert len(prompt.sheets.get().scores) == 30


def test_a_new_start_tries_again_at_once_but_only_what_may_pass(prompt, fail_with, teacher):
    fail_with(ResourceError())
    request_trial(prompt, teacher, "試しの答案である。")
    run_jobs()
    Housekeeper().tidy()
    assert [job.kind for job in Job.objects.queued()] == [Job.Kind.MEASURE_CHUNK] * 3
    fail_with(InputError())
    run_jobs()
    Housekeeper().tidy()
    assert not Job.objects.queued().exists()


def test_a_dismissed_notice_stays_away_through_further_tries(prompt, fail_with, status):
    fail_with(ResourceError())
    run_jobs()
    assert "notice" not in status(dismiss="")
    Housekeeper().tidy()
    run_jobs()
    assert Job.objects.failed().exists() and "notice" not in status()


def test_a_full_disk_uses_up_no_try(prompt, fail_with):
    work_through(Queue.QUICK, "quick")
    fail_with(OSError(errno.ENOSPC, "No space left on device"))
    for _ in range(4):
        Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
        work_through(Queue.MODELS, "models")
    assert set(Job.objects.chunks().values_list("state", "attempts")) == {(Job.State.QUEUED, 0)}
