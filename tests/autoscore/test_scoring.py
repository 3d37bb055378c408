from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from essaygrader.autoscore.inputs import resources
from essaygrader.autoscore.models import Measurement
from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.queueing import rescore_outdated
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays, use_as_model_answer
from essaygrader.exams.models import Exam
from essaygrader.jobs.models import Job, Queue, Worker
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.results.rows import load_rows
from essaygrader.workers.running import run_job
from scoring import AXES, get_method
from tests.factories import SAMPLE, add_essays, make_prompt, rate, run_jobs
from tests.results.agreement.builders import store_scores


def machine(prompt):
    prompt.refresh_from_db()
    return load_machine_scores(load_trusted_outcomes([prompt]))


def run_quick_jobs():
    while job := Job.objects.queued().filter(queue=Queue.QUICK).first():
        run_job(job.pk, "test")


@pytest.fixture
def missing_model(monkeypatch, tmp_path):
    monkeypatch.setenv("ESSAYGRADER_ENCODER", str(tmp_path / "absent"))
    resources.cache_clear()


def test_essays_are_scored_on_every_axis(prompt):
    good, poor = add_essays(prompt, [SAMPLE["model_answers"][0], "今日の昼ごはんはおいしかった。"])
    run_jobs()
    scores = machine(prompt)
    assert set(scores[good.pk].scores) == set(AXES)
    assert scores[good.pk].scores["comprehension"] == 5
    assert scores[poor.pk].scores["comprehension"] <= 2
    assert scores[good.pk].is_settled


def test_short_answers_are_set_aside_until_the_teacher_says_otherwise(prompt, teacher):
    _, five, six = add_essays(prompt, ["", "都市が暑い", "都市が暑い。"])
    run_jobs()
    assert set(machine(prompt)) == {six.pk}
    change_prompt(prompt, teacher, set_aside_length=0)
    run_jobs()
    assert set(machine(prompt)) == {five.pk, six.pk}


def test_a_prompt_with_nothing_to_compare_with_is_left_to_people(exam):
    prompt = make_prompt(exam, model_answers=[])
    add_essays(prompt)
    run_jobs()
    assert machine(prompt) == {}
    assert not Job.objects.failed().exists()


def test_a_change_shows_as_stale_and_then_rescores_itself(prompt, essays, teacher):
    run_jobs()
    before = machine(prompt)[essays[0].pk].values["comprehension"]
    save_essays(prompt, {essays[0].student: SAMPLE["model_answers"][0]}, teacher)
    assert [score.is_stale for score in map(machine(prompt).get, (essays[0].pk, essays[1].pk))] == [True, False]
    run_jobs()
    corrected = machine(prompt)[essays[0].pk].values["comprehension"]
    assert corrected > before

    change_prompt(prompt, teacher, model_answers=["共有資源は使いすぎによって荒廃する。"])
    assert all(score.is_stale for score in machine(prompt).values())
    run_jobs()
    assert not any(score.is_stale for score in machine(prompt).values())
    assert machine(prompt)[essays[0].pk].values["comprehension"] < corrected - 1
    assert Measurement.objects.count() == len(essays)


def test_ratings_teach_the_machine_but_not_about_their_own_essay(prompt, raters):
    essays = add_essays(prompt, 20)
    for essay in essays[1:12]:
        rate(essay, raters[0], 3)
    values = []
    for given in (1, 5):
        rate(essays[0], raters[0], given)
        run_jobs()
        values.append({pk: score.values["comprehension"] for pk, score in machine(prompt).items()})
    assert values[0][essays[0].pk] == values[1][essays[0].pk]
    assert sum(values[0].values()) < sum(values[1].values())


def test_many_requests_are_answered_by_one_job(prompt, essays, raters):
    for essay in essays:
        rate(essay, raters[0], 3)
    run_jobs()
    assert Job.objects.count() == 1


def test_a_promoted_essay_becomes_a_model_answer_and_leaves_the_statistics(prompt, teacher):
    text = "舗装や人間の出す熱のせいで、街なかだけが周辺より暑くなること。"
    promoted, similar = add_essays(prompt, [text, text.replace("街なか", "街")])
    run_jobs()
    before = machine(prompt)[similar.pk].values["comprehension"]
    use_as_model_answer(promoted, True, teacher)
    run_jobs()
    assert set(machine(prompt)) == {similar.pk}
    assert machine(prompt)[similar.pk].values["comprehension"] > before
    assert [outcome.in_statistics for outcome in load_trusted_outcomes([prompt])] == [False, True]


def test_locking_freezes_the_scores(prompt, essays, raters):
    run_jobs()
    before = machine(prompt)
    rate(essays[0], raters[0], 5)
    Exam.objects.update(locked_at=timezone.now())
    run_jobs()
    assert machine(prompt) == before


def test_a_model_that_cannot_load_says_why_and_can_be_retried(missing_model, prompt, client_of, teacher):
    add_essays(prompt, 30)
    run_jobs()
    assert [score.is_provisional for score in machine(prompt).values()] == [True] * 30
    url, client = reverse("teacher:scoring_status", args=[prompt.pk]), client_of(teacher)
    page = client.get(url).text
    assert "could not be loaded" in page
    assert "absent" in page
    assert "could not be loaded" not in client.post(url).text
    run_quick_jobs()
    assert Job.objects.queued().filter(queue=Queue.MODELS).count() == 3


def test_progress_counts_essays_and_estimates_the_time_left(missing_model, prompt):
    add_essays(prompt, 30)
    run_quick_jobs()
    Worker.objects.create(name="one", queues=["models"])
    first, now = Job.objects.queued().first(), timezone.now()
    Job.objects.filter(pk=first.pk).update(state="done", started_at=now - timedelta(seconds=80), finished_at=now)
    [progress] = progress_of([prompt])
    assert (progress.done, progress.total, progress.minutes_left, progress.has_worker) == (12, 30, 3, True)


@pytest.mark.models
def test_the_models_refine_the_first_scores(prompt):
    essays = add_essays(prompt, 3)
    run_quick_jobs()
    first = machine(prompt)
    run_jobs()
    refined = machine(prompt)
    assert [(first[essay.pk].is_provisional, refined[essay.pk].is_provisional) for essay in essays] == [
        (True, False)
    ] * 3
    assert first[essays[2].pk].values != refined[essays[2].pk].values
    assert len(prompt.sheets.get().models_used) == 2


def test_changing_a_model_outdates_only_what_used_it(exam, monkeypatch, tmp_path):
    by_auto, by_words = make_prompt(exam), make_prompt(exam, method="wdmidf")
    for prompt in (by_auto, by_words):
        add_essays(prompt, 3)
    run_jobs()
    measured = set(Measurement.objects.values_list("pk", "inputs"))

    def stale_after(name):
        monkeypatch.setenv(name, str(tmp_path / "another"))
        resources.cache_clear()
        return [each for each in (by_auto, by_words) if any(score.is_stale for score in machine(each).values())]

    assert stale_after("ESSAYGRADER_BERT") == []
    assert stale_after("ESSAYGRADER_ENCODER") == [by_auto]
    rescore_outdated()
    assert [job.prompt for job in Job.objects.queued()] == [by_auto]
    run_quick_jobs()
    assert set(Measurement.objects.values_list("pk", "inputs")) == measured  # Even auto's reading of words stays.


def test_a_new_version_of_a_method_measures_again(prompt, essays, monkeypatch):
    run_jobs()
    measured = set(Measurement.objects.values_list("inputs"))
    monkeypatch.setattr(type(get_method(prompt.method)), "version", 999)
    resources.cache_clear()
    rescore_outdated()
    run_jobs()
    assert not measured & set(Measurement.objects.values_list("inputs"))
    assert all(score.is_settled for score in machine(prompt).values())


@pytest.mark.parametrize("method", ["bert-2", "wd"])
def test_a_method_without_reasons_says_so(exam, client_of, teacher, method):
    prompt = make_prompt(exam, method=method)
    essays = add_essays(prompt, 1)
    store_scores(prompt, essays, [3])
    assert "but no reasons" in client_of(teacher).get(reverse("teacher:essay", args=[essays[0].pk])).text


def test_a_page_fetches_scores_that_are_stored_while_it_is_being_made(prompt, essays, client_of, teacher, monkeypatch):
    def load_then_score(*arguments):
        rows = load_rows(*arguments)
        run_jobs()
        return rows

    monkeypatch.setattr("essaygrader.pages.teacher.results.essays.load_rows", load_then_score)
    client = client_of(teacher)
    page = BeautifulSoup(client.get(reverse("teacher:essays", args=[prompt.pk])).text, "lxml")
    assert "scored" in client.get(page.select_one(".scoring-status")["hx-get"])["HX-Trigger"]
