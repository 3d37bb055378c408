import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.urls import reverse

from essaygrader.accounts.models import Role
from essaygrader.exams.models import Essay, Student
from essaygrader.jobs.models import Job, Queue, Worker
from essaygrader.marking.models import Assignment, MarkRevision
from tests.factories import make_user
from tests.installation.scenes import (
    TEXTS,
    assert_scoring_ends_well,
    preview_upload,
    set_class,
    set_exam,
    start_everything,
    time_out,
)
from tests.installation.site import Visitor, kill
from tests.installation.stand_ins import QUICK, SLOW

pytestmark = pytest.mark.processes


def marking(site, assignments):
    """A function that saves one rater's marks, as their screen does, and gives those that were acknowledged."""
    assignments = list(assignments.select_related("essay__prompt__exam", "rater"))
    visitor = Visitor(site, assignments[0].rater)

    def mark():
        acknowledged = {}
        for each in assignments:
            scores = {axis.key: 1 + (each.pk + n) % 5 for n, axis in enumerate(each.essay.prompt.axes)}
            form = {"intent": "confirm", "scores": json.dumps(scores), "revision": 0, "essay_revision": 1}
            if visitor.post(reverse("rater:save", args=[each.token]), form).status == 200:
                acknowledged[each.pk] = scores
        return acknowledged

    return mark


def mark_as_first_rater(site, prompt):
    acknowledged = marking(site, Assignment.objects.filter(essay__prompt=prompt, seat=1))()
    assert len(acknowledged) == prompt.essays.count()
    return acknowledged


def assert_all_kept(acknowledged):
    assert dict(Assignment.objects.confirmed().values_list("pk", "scores")) == acknowledged
    assert MarkRevision.objects.count() == len(acknowledged)


def test_the_server_is_killed_in_mid_job(laptop):
    prompt = set_class(set_exam(), SLOW, TEXTS[:15])
    laptop.hold(SLOW)
    server = laptop.serve()
    laptop.wait_until(lambda: laptop.visits(SLOW))
    acknowledged = mark_as_first_rater(laptop, prompt)
    kill(server)
    assert Job.objects.running().filter(queue=Queue.MODELS).exists()

    time_out(server)
    laptop.release(SLOW)
    laptop.serve()
    assert_scoring_ends_well(laptop, prompt)
    assert_all_kept(acknowledged)


def test_the_server_is_killed_in_mid_import(laptop):
    prompt = set_class(set_exam(), QUICK, [])
    server = laptop.serve()
    press_import = preview_upload(laptop, prompt, TEXTS)
    laptop.hold("import")
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(press_import)
        try:
            laptop.wait_until(lambda: laptop.visits("import") or reply.done())
        finally:
            kill(server)
    assert isinstance(reply.exception(), ConnectionError)
    assert not Essay.objects.exists() and not Student.objects.exists()

    laptop.release("import")
    laptop.serve()
    assert press_import().status == 302
    assert prompt.essays.count() == len(TEXTS)
    assert_scoring_ends_well(laptop, prompt)


def test_redis_is_down_during_an_upload(university, redis):
    prompt = set_class(set_exam(), SLOW, [])
    start_everything(university)
    university.wait_until(lambda: university.health() == 200)
    redis.stop()
    assert preview_upload(university, prompt, TEXTS[:15])().status == 302
    acknowledged = mark_as_first_rater(university, prompt)
    assert Job.objects.queued().exists()

    redis.start()
    assert_scoring_ends_well(university, prompt)
    assert_all_kept(acknowledged)


def test_redis_hangs_while_raters_mark(university, redis):
    prompt = set_class(set_exam(), QUICK, TEXTS[:5])
    start_everything(university)
    assert_scoring_ends_well(university, prompt)
    redis.process.send_signal(signal.SIGSTOP)
    try:
        acknowledged = mark_as_first_rater(university, prompt)
        university.wait_until(lambda: "broker cannot be reached" in university.log)
    finally:
        redis.process.send_signal(signal.SIGCONT)
    assert_scoring_ends_well(university, prompt)
    assert_all_kept(acknowledged)


def test_redis_is_restarted_empty(university, redis):
    prompt = set_class(set_exam(), SLOW, TEXTS)
    university.hold(SLOW)
    university.start("worker")
    university.wait_until(lambda: university.visits(SLOW) and redis.client.llen(Queue.MODELS))
    redis.stop()
    university.release(SLOW)
    university.wait_until(Job.objects.filter(queue=Queue.MODELS, state=Job.State.DONE).exists)
    university.wait_until(lambda: "broker cannot be reached" in university.log)

    redis.start()
    assert_scoring_ends_well(university, prompt)
    assert sorted(text for visit in university.visits(SLOW) for text in visit["texts"]) == sorted(TEXTS)


def test_postgresql_is_restarted(university, postgresql):
    exam = set_exam()
    prompt, later = set_class(exam, SLOW, TEXTS[:15]), set_class(exam, QUICK, TEXTS[:3])
    university.hold(SLOW)
    start_everything(university)
    university.wait_until(lambda: university.visits(SLOW))
    acknowledged = mark_as_first_rater(university, prompt)
    mark_later = marking(university, Assignment.objects.filter(essay__prompt=later, seat=1))

    connection.close()
    postgresql.stop()
    university.release(SLOW)
    assert university.health() == 503
    assert not mark_later()
    postgresql.start()

    university.wait_until(lambda: university.health() == 200)
    acknowledged |= mark_later()
    assert len(acknowledged) == 18
    assert_scoring_ends_well(university, prompt, later)
    assert_all_kept(acknowledged)
    assert [process.poll() for process in university.processes] == [None, None]


def test_a_worker_falls_asleep_while_it_holds_an_exam(university):
    site = university
    prompt = set_class(set_exam(), QUICK, TEXTS[:3])
    site.serve()
    site.hold("storing")
    sleeper = site.start("worker")
    site.wait_until(lambda: site.visits("storing"))
    sleeper.send_signal(signal.SIGSTOP)
    site.release("storing")

    mark = marking(site, Assignment.objects.filter(essay__prompt=prompt, seat=1)[:1])
    acknowledged = site.wait_until(mark)  # The screen sends it again for as long as the server says that it is busy.
    time_out(sleeper)
    site.start("worker")
    assert_scoring_ends_well(site, prompt)
    sleeper.send_signal(signal.SIGCONT)
    site.wait_until(Worker.objects.alive().filter(name__contains=f":{sleeper.pid}:").exists)
    assert_scoring_ends_well(site, prompt)
    assert_all_kept(acknowledged)


def test_the_server_starts_on_a_database_that_takes_no_change(laptop):
    prompt = set_class(set_exam(), SLOW, TEXTS[:3])
    make_user("head", Role.ADMIN)
    refuse = "CREATE TRIGGER refuse_{0} BEFORE {1} ON autoscore_{0} BEGIN SELECT RAISE(FAIL, 'no room'); END"
    with connection.cursor() as cursor:
        cursor.execute(refuse.format("worker", "INSERT")).execute(refuse.format("job", "UPDATE"))
        laptop.serve()
        laptop.wait_until(lambda: "Work goes on when that is over" in laptop.log)
        assert laptop.health() == 503
        cursor.execute("DROP TRIGGER refuse_worker").execute("DROP TRIGGER refuse_job")
    assert_scoring_ends_well(laptop, prompt)
    laptop.wait_until(lambda: laptop.health() == 200)


def test_thirty_raters_save_at_once_during_scoring(site):
    exam = set_exam(raters=30)
    prompt = set_class(exam, SLOW, TEXTS)
    site.hold(SLOW)
    start_everything(site)
    site.wait_until(lambda: site.visits(SLOW))
    raters = [marking(site, rater.user.assignments.all()) for rater in exam.raters.all()]
    with ThreadPoolExecutor(len(raters)) as pool:
        work = [pool.submit(mark) for mark in raters]
        site.release(SLOW)
    acknowledged = {pk: scores for each in work for pk, scores in each.result().items()}

    assert len(acknowledged) == 2 * len(TEXTS)
    assert_all_kept(acknowledged)
    assert_scoring_ends_well(site, prompt)
    assert "ERROR" not in site.log and "WARNING" not in site.log
