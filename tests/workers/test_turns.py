"""Who waits for whom. The bounds are counted in essays, so that no test depends on a clock."""

from datetime import timedelta

import pytest
from django.db.models import F

from essaygrader.autoscore import chunks, class_scoring
from essaygrader.autoscore.models import Measurement
from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.queueing import request_trial
from essaygrader.jobs.models import Job, Queue
from essaygrader.workers.handlers import HANDLERS
from essaygrader.workers.running import work_through
from tests.factories import add_essays, make_exam, make_prompt


def work(*queues):
    for queue in queues:
        work_through(queue, queue)


def set_class(exam, name, size, method="with-model"):
    prompt = make_prompt(exam, method=method)
    add_essays(prompt, [f"{name}の答案、その{n}。都市は暑い。" for n in range(size)])
    return prompt


@pytest.fixture
def other_exam(outsider):
    return make_exam(outsider)


def test_every_kind_has_a_handler():
    assert HANDLERS.keys() == set(Job.Kind)


def test_a_trial_and_a_small_class_wait_for_one_slice_of_a_large_class(on_slice, exam, other_exam, outsider):
    large, order = set_class(exam, "大", 60), []

    @on_slice
    def arrive_in_mid_chunk(answers):
        order.extend(answer[0] for answer in answers)
        if len(order) == chunks.SLICE_SIZE:
            request_trial(set_class(other_exam, "小", 20), outsider, "試しの答案である。")
            work(Queue.QUICK)

    work(Queue.QUICK, Queue.MODELS, Queue.QUICK)
    assert "".join(order) == "大" * chunks.SLICE_SIZE + "試" + "小" * 20 + "大" * (60 - chunks.SLICE_SIZE)
    assert len(large.sheets.get().scores) == 60
    assert set(Job.objects.values_list("state", "attempts")) == {(Job.State.DONE, 1)}


def test_many_small_prompts_count_as_one_large_exam(on_slice, exam, other_exam):
    for _ in range(8):
        set_class(exam, "多", 1, "watched")
    set_class(other_exam, "一", 1, "watched")
    order = []
    on_slice(lambda answers: order.append(answers[0][0]))
    work(Queue.QUICK)
    assert "".join(order) == "多一" + "多" * 7


def test_a_large_class_is_not_overtaken_for_ever(on_slice, exam, other_exam):
    large = set_class(exam, "大", 60)
    work(Queue.QUICK)
    Job.objects.update(turn_at=F("turn_at") - timedelta(hours=1))
    set_class(other_exam, "小", 2)
    work(Queue.QUICK)
    assert Job.objects.line(Queue.MODELS).first().prompt == large


def test_a_large_class_leaves_the_quick_queue_and_gives_way_there_too(on_slice, exam, other_exam, monkeypatch):
    monkeypatch.setattr(class_scoring, "CHARACTERS_PER_TURN", 100)
    monkeypatch.setattr(class_scoring, "STORED_AT_ONCE", 10)
    large, order = set_class(exam, "大", 60, "watched"), []
    work(Queue.QUICK)
    assert not Measurement.objects.exists()

    @on_slice
    def arrive_in_mid_job(answers):
        order.append(answers[0][0])
        if len(order) == 1:
            set_class(other_exam, "中", 10, "watched")
            work(Queue.QUICK)

    work(Queue.BULK)
    assert "".join(order) == "大中大大大大大"
    assert len(large.sheets.get().scores) == 60


def test_progress_moves_within_a_chunk(on_slice, exam, monkeypatch):
    monkeypatch.setattr(chunks, "REPORT_SECONDS", 0)
    prompt, shown = set_class(exam, "組", 12), []
    on_slice(lambda answers: shown.append(progress_of([prompt])[0].done))
    work(Queue.QUICK, Queue.MODELS)
    assert shown == [0, 2, 4, 6, 8, 10]
