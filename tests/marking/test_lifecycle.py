import pytest
from django.apps import apps

from essaygrader.exams.authoring import add_reference
from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from essaygrader.jobs.models import Job
from essaygrader.marking.decisions import decide, deduct
from essaygrader.marking.lifecycle import copy_exam, lock_exam
from essaygrader.marking.policy import Right, exams_where
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.marking.helpers import as_posted, by_axis, consent, url


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


def test_a_new_language_outdates_machine_scores(client, exam, prompt):
    data = as_posted(client.get(url("teacher:settings", exam)).context["form"])
    assert client.post(url("teacher:settings", exam), data | {"dispute_gap": 0}).status_code == 200
    client.post(url("teacher:settings", exam), data | {"language": "en"})
    revision = prompt.revision
    prompt.refresh_from_db()
    assert (prompt.exam.language, prompt.exam.blind, prompt.revision) == ("en", True, revision + 1)


def test_unlocking_needs_a_reason_and_resumes_scoring(client, exam, essays):
    assert "Not fully marked: 6" in client.get(url("teacher:settings", exam)).text
    consent(client, client.post(url("teacher:lock", exam)))
    client.post(url("teacher:unlock", exam))
    assert Exam.objects.get().locked_at
    Job.objects.all().delete()
    client.post(url("teacher:unlock", exam), {"reason": "転記ミス"})
    assert not Exam.objects.get().locked_at
    assert Job.objects.queued().exists()
    assert "転記ミス" in client.get(url("teacher:history", exam)).text


@pytest.mark.parametrize("with_roster", [True, False])
def test_a_copy_has_the_setting_and_none_of_the_work(client, exam, teacher, raters, with_roster):
    prompt = make_prompt(exam, reference=add_reference(exam, "講義", "講義の本文。"), points=30)
    rate(add_essays(prompt)[0], raters[0], 3)
    lock_exam(exam, teacher)
    client.post(url("teacher:copy", exam), {"title": "来期", "with_raters": True, "with_roster": with_roster})
    copy = exams_where(teacher, Right.TEACH).get(title="来期")
    twin = copy.prompts.get()
    assert (copy.locked_at, copy.rubric, copy.raters.count()) == (None, exam.rubric, 2)
    assert (twin.points, twin.reference.exam, twin.essays.count()) == (30, copy, 0)
    assert copy.students.filter(on_roster=True).count() == 6 * with_roster


def test_the_demos_accounts_do_not_follow_a_copy(teacher, raters, admin):
    copy = copy_exam(make_exam(teacher, raters, is_demo=True), admin, "本番", with_raters=True)
    assert (list(copy.teachers.all()), copy.raters.count(), copy.is_demo) == ([admin], 0, False)


def test_a_locked_exam_can_be_archived_and_brought_back(client, exam, teacher):
    lock_exam(exam, teacher)
    for wanted in (1, 0):
        client.post(url("teacher:archive", exam), {"wanted": wanted})
        assert Exam.objects.get().is_archived == wanted


def test_deleting_asks_first_and_leaves_one_event(client, exam, essays, raters, teacher):
    rate(essays[0], raters[0], 3)
    decide(essays[0], by_axis(essays[0], 3, 3, 3, 3), "理由", teacher)
    deduct(essays[0], 1, "理由", teacher)
    run_jobs()
    assert list(client.post(url("teacher:delete_exam", exam)).context["losses"].values())[:4] == [1, 6, 6, 1]
    client.post(url("teacher:delete_exam", exam), {"understood": "on"})
    models = [model for app in ("exams", "marking", "autoscore") for model in apps.get_app_config(app).get_models()]
    assert not [model for model in models if model.objects.exists()]
    assert list(Event.objects.values_list("action", "subject")) == [(Action.EXAM_DELETED, exam.title)]
