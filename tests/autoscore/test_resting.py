"""New marks are learnt from at once, but a stream of them leaves the server to the raters."""

from datetime import timedelta

import pytest
from django.utils import timezone

from essaygrader.autoscore.queueing import LONGEST_REST, REST_PER_WORK
from essaygrader.exams.signals import outdate
from essaygrader.jobs.models import Job, Queue
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from tests.factories import run_jobs


@pytest.fixture
def mark(prompt, essays):
    run_jobs()

    def confirm_next():
        seat = Assignment.objects.unconfirmed().first()
        confirm_marks(prompt, [NewMark(seat, {axis.key: 3 for axis in prompt.axes})], seat.rater)

    return confirm_next


def scored(taking):
    now = timezone.now()
    Job.objects.update(started_at=now - timedelta(seconds=taking), finished_at=now)


def begin_scoring(mark):
    mark()
    Job.objects.claim(Job.objects.line(Queue.QUICK).get().pk, "worker")


def test_a_mark_is_learnt_from_at_once_even_just_after_a_scoring(mark):
    scored(taking=1)
    mark()
    assert Job.objects.line(Queue.QUICK).count() == 1


@pytest.mark.parametrize(("taking", "rest"), [(1, timedelta(seconds=REST_PER_WORK)), (60, LONGEST_REST)])
def test_marks_that_come_during_a_scoring_share_the_next_after_a_rest(mark, taking, rest):
    scored(taking)
    begin_scoring(mark)
    before = timezone.now()
    for _ in range(3):
        mark()
    assert before <= Job.objects.queued().get().due_at - rest - timedelta(seconds=taking) <= timezone.now()


def test_a_teachers_change_does_not_wait_for_the_rest(mark, prompt):
    scored(taking=1)
    begin_scoring(mark)
    mark()
    assert not Job.objects.line(Queue.QUICK).exists()
    outdate([prompt])
    assert Job.objects.line(Queue.QUICK).count() == 1
