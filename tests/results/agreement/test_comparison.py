import os
import subprocess
import sys

import pytest
from django.urls import reverse

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.models import Essay
from essaygrader.jobs.models import Job
from essaygrader.results.agreement.comparison import compare, load_runs
from scoring.agreement import qwk
from tests.factories import add_essays, run_jobs
from tests.results.agreement.builders import MACHINE, RATER_1, RATER_2, loaded, mark, marked_class, store_scores


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def url(prompt):
    return reverse("teacher:methods", args=[prompt.pk])


def charted(response):
    return {each.run.method for each in response.context["comparison"].contenders}


def test_methods_are_compared_on_the_same_essays_best_first(prompt):
    essays = marked_class(prompt, RATER_1, RATER_1)
    store_scores(prompt, essays[:10], RATER_1, method="wd")
    store_scores(prompt, essays[:3], RATER_2, method="bert", is_provisional=True)
    outcomes, _ = loaded(prompt)
    found = compare(load_runs(prompt, outcomes), outcomes, prompt.axes[0])
    assert found.n == 10
    assert [(each.run.method, each.qwk) for each in found.contenders] == [
        ("wd", 1),
        ("auto", pytest.approx(qwk(RATER_1[:10], MACHINE[:10]))),
    ]


def test_running_picking_and_running_again(prompt, teacher, client, url):
    essays = marked_class(prompt, RATER_1, RATER_1)
    client.post(url, {"methods": ["wd", "wdmidf"]})
    assert "Waiting for a worker" in client.get(url).text
    run_jobs()
    assert charted(client.get(url)) == {"auto", "wd", "wdmidf"}
    assert charted(client.get(url, {"axis": "logic"})) == {"auto"}

    page = client.post(reverse("teacher:pick_method", args=[prompt.pk]), {"method": "wd"}, follow=True)
    assert "It gives no score for" in page.text
    run_jobs()
    prompt.refresh_from_db()
    assert prompt.method == "wd"
    assert charted(client.get(url)) == {"auto", "wd", "wdmidf"}

    mark(prompt, essays, [5])
    run_jobs()
    assert [run.method for run in client.get(url).context["stale"]] == ["auto"]

    change_prompt(prompt, teacher, model_answers=["都市の気温が高くなる。"])
    run_jobs()
    page = client.get(url)
    assert charted(page) == {"wd"}
    assert [run.method for run in page.context["stale"]] == ["auto", "wdmidf"]
    client.post(url, {"methods": "wdmidf"})
    run_jobs()
    assert charted(client.get(url)) == {"wd", "wdmidf"}


def test_picking_a_method_does_not_start_a_slow_one_on_new_text(prompt, client):
    essays = marked_class(prompt)
    store_scores(prompt, essays, MACHINE, method="bert")
    Essay.objects.filter(pk=essays[0].pk).update(revision=2)
    client.post(reverse("teacher:pick_method", args=[prompt.pk]), {"method": "wd"})
    assert set(Job.objects.values_list("method", flat=True)) == {"wd"}


def test_a_failure_and_a_methods_notes_are_shown(prompt, client, url, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_BERT", "off")
    store_scores(prompt, marked_class(prompt), MACHINE, method="lsi", notes=["no_corpus"])
    client.post(url, {"layers": 2})
    run_jobs()
    page = client.get(url).text
    assert "(bert-2)" in page
    assert Job.objects.failed().filter(method="bert-2").exists()
    assert "Machine scoring failed" in page
    assert "No corpus is set" in page


@pytest.mark.parametrize("data", [{}, {"methods": "nonsense"}, {"layers": "-1"}, {"layers": "x", "methods": "wd"}])
def test_a_bad_choice_runs_nothing(client, url, data):
    assert client.post(url, data).context["form"].errors
    assert not Job.objects.exists()


def test_answer_key_settings_move_the_hit_and_false_alarm_rates(prompt, teacher, client, url):
    change_prompt(prompt, teacher, model_answers=["犬と猫と鳥と魚がいる。"])
    essays = add_essays(
        prompt, ["犬と猫と鳥と魚がいる。", "犬と猫と鳥がいる。", "そこに犬がいる。", "今日は雨が降った。"]
    )
    for seat in (1, 2):
        mark(prompt, essays, [5, 4, 2, 1], seat)

    def rates(**fields):
        data = {"recall_floor": 0.1, "precision_threshold": 0.1, "right_from": 4, **fields}
        client.post(reverse("teacher:answer_key", args=[prompt.pk]), data)
        run_jobs()
        curve = client.get(url).context["curve"]
        [current] = [dot.point for dot in curve.dots if dot.is_current]
        assert (current.hit_rate, current.false_alarm_rate) == (curve.quality.hit_rate, curve.quality.false_alarm_rate)
        return current.hit_rate, current.false_alarm_rate, curve.sentence_correctness

    assert rates() == (1, 0.5, None)
    assert rates(recall_floor=0.9, correct_sentences="犬と猫と鳥がいる。") == (0.5, 0, 0.25)
    assert rates(recall_floor=0.9, right_from=5) == (1, 0, None)


@pytest.mark.parametrize("fault", [{"recall_floor": 2}, {"precision_threshold": "nan"}, {"right_from": 6}])
def test_bad_answer_key_settings_are_refused(prompt, client, fault):
    data = {"recall_floor": 0.5, "precision_threshold": 0.5, "right_from": 4, **fault}
    page = client.post(reverse("teacher:answer_key", args=[prompt.pk]), data)
    assert page.context["key_form"].errors.keys() == fault.keys()


def test_describing_the_methods_imports_no_model_library():
    script = """
import sys, django, scoring
django.setup()
import essaygrader.pages.urls
for name in scoring.METHODS:
    scoring.get_method(name)
print(*{"torch", "gensim", "transformers"} & sys.modules.keys())
"""
    env = {**os.environ, "DJANGO_SETTINGS_MODULE": "tests.settings"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True).strip() == ""
