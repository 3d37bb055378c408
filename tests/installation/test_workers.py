import signal

import pytest
from django.utils import timezone

from essaygrader.autoscore.class_scoring import CHUNK_SIZE
from essaygrader.autoscore.models import Measurement
from essaygrader.exams.authoring import change_prompt, delete_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.jobs.models import Job, Queue, Worker
from tests.installation.scenes import (
    TEXTS,
    assert_scoring_ends_well,
    set_class,
    set_exam,
    stored_similarities,
    time_out,
    true_similarities,
)
from tests.installation.site import kill
from tests.installation.stand_ins import DEADLY, QUICK, SLOW

pytestmark = pytest.mark.processes


def test_one_prompt_is_shared_among_workers_while_quick_jobs_go_ahead(university):
    site, exam = university, set_exam()
    large = set_class(exam, SLOW, TEXTS)
    site.hold(SLOW)
    workers = [site.start("worker"), site.start("worker", "--queue", "models")]
    site.wait_until(lambda: len(site.visits(SLOW)) == 2)
    assert {visit["pid"] for visit in site.visits(SLOW)} == {worker.pid for worker in workers}

    small = set_class(exam, QUICK, TEXTS[:5])
    site.wait_until(lambda: stored_similarities(small))
    assert Job.objects.queued().filter(queue=Queue.MODELS).exists()

    site.release(SLOW)
    assert_scoring_ends_well(site, large, small)
    assert sorted(text for visit in site.visits(SLOW) for text in visit["texts"]) == sorted(TEXTS)
    assert [worker.loaded_models for worker in Worker.objects.filter(name__startswith="models")] == [["stand-in"]] * 2


def test_a_killed_workers_job_goes_to_another(university):
    site = university
    site.environment["ESSAYGRADER_WORKER_TIMEOUT"] = "5"
    prompt = set_class(set_exam(), SLOW, TEXTS[:30])
    site.hold(SLOW)
    doomed = site.start("worker")
    site.wait_until(lambda: site.visits(SLOW))
    interrupted = Job.objects.running().get(queue=Queue.MODELS)
    kill(doomed)
    site.release(SLOW)
    successor = site.start("worker")

    assert_scoring_ends_well(site, prompt)
    interrupted.refresh_from_db()
    assert interrupted.state == Job.State.DONE and f":{successor.pid}:" in interrupted.worker


def test_a_worker_that_is_stopped_hands_its_job_back_without_using_up_a_try(university):
    set_class(set_exam(), SLOW, TEXTS[:5])
    university.hold(SLOW)
    worker = university.start("worker")
    university.wait_until(lambda: university.visits(SLOW))
    assert university.run("worker", "--check").returncode == 0
    worker.terminate()
    assert worker.wait() == 0
    assert list(Job.objects.unfinished().values_list("state", "attempts")) == [(Job.State.QUEUED, 0)]
    assert university.run("worker", "--check").returncode == 1


def keep_a_worker_running(site, until):
    """As a supervisor would."""
    workers = [site.start("worker")]

    def is_over():
        if workers[-1].poll() is not None:
            time_out(workers[-1])
            workers.append(site.start("worker"))
        return until()

    site.wait_until(is_over)
    return [worker.returncode for worker in workers[:-1]]


def test_a_chunk_that_always_kills_its_worker_stops_after_three_tries(university):
    prompt = set_class(set_exam(), SLOW, [*TEXTS[: 2 * CHUNK_SIZE], DEADLY])
    deaths = keep_a_worker_running(university, until=lambda: not Job.objects.unfinished().exists())

    assert deaths == [-signal.SIGKILL] * 3
    assert list(Job.objects.failed().values_list("failure", "attempts")) == [(Job.Failure.WORKER_LOST, 3)]
    others = true_similarities(prompt)
    del others[prompt.essays.get(text=DEADLY).pk]
    assert stored_similarities(prompt) == others


def test_a_deadly_job_does_not_fail_the_job_that_keeps_dying_beside_it(university):
    site, exam = university, set_exam()
    innocent, deadly = set_class(exam, SLOW, TEXTS[:5]), set_class(exam, QUICK, [DEADLY])
    site.hold(SLOW)
    for tries in (1, 2):
        site.hold(QUICK)
        worker = site.start("worker")
        site.wait_until(lambda tries=tries: len(site.visits(SLOW)) == len(site.visits(QUICK)) == tries)
        site.release(QUICK)
        worker.wait()
        time_out(worker)

    # On their last tries they take turns, though both of the worker's threads are free.
    site.hold(QUICK)
    worker = site.start("worker")
    site.wait_until(lambda: len(site.visits(SLOW) + site.visits(QUICK)) > 4)
    wait_for_pulses(site, 3)
    assert Job.objects.running().count() == 1

    site.release(SLOW)
    site.release(QUICK)
    worker.wait()
    time_out(worker)
    site.start("worker")
    site.wait_until(lambda: not Job.objects.unfinished().exists())
    assert [job.prompt for job in Job.objects.failed()] == [deadly]
    assert stored_similarities(innocent) == true_similarities(innocent)


def wait_for_pulses(site, count):
    for _ in range(count):
        site.wait_until(Worker.objects.filter(seen_at__gt=timezone.now()).exists)


@pytest.mark.parametrize("method", [QUICK, SLOW])
def test_a_stale_result_never_wins(university, method):
    """One worker is held on the old inputs until another has stored the scores of the new ones."""
    site, exam = university, set_exam()
    teacher, marker = exam.teachers.get(), "書き起こしの誤り"
    for _ in range(2):
        site.start("worker")

    def change_in_mid_job(texts, change):
        site.hold(method, marker)
        seen = len(site.visits(method))
        prompt = set_class(exam, method, texts)
        site.wait_until(lambda: len(site.visits(method)) > seen)
        change(prompt)
        return prompt

    def correct_essay(prompt):
        save_essays(prompt, {prompt.essays.get(text__contains=marker).student: TEXTS[9]}, teacher)

    edited = change_in_mid_job([marker + TEXTS[0], *TEXTS[1:4]], correct_essay)
    site.wait_until(Measurement.objects.filter(essay__prompt=edited, essay__text=TEXTS[9]).exists)
    site.release(method)
    assert_scoring_ends_well(site, edited)
    assert sum(TEXTS[9] in visit["texts"] for visit in site.visits(method)) == 1

    texts = [marker + TEXTS[0], *TEXTS[1:4]]
    reset = change_in_mid_job(texts, lambda prompt: change_prompt(prompt, teacher, model_answers=[TEXTS[20]]))
    site.release(method)
    assert_scoring_ends_well(site, reset)

    change_in_mid_job(texts, lambda prompt: delete_prompt(prompt, teacher))
    site.release(method)
    later = set_class(exam, method, TEXTS[:3])
    assert_scoring_ends_well(site, edited, reset, later)
    assert "ERROR" not in site.log
