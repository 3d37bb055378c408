from django.urls import reverse

from essaygrader.autoscore.models import Job
from essaygrader.demo import LEFT_TO_MARK, load_demo
from essaygrader.exams.models import Exam
from essaygrader.home.standing import standings
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment
from tests.factories import add_essays, make_exam, make_prompt, rate


def test_the_teachers_next_step_follows_the_exam(teacher, raters):
    exam = make_exam(teacher)

    def next_view():
        return standings([Exam.objects.get()], teacher)[0].next_step.url

    assert next_view() == reverse("exams:add_prompt", args=[exam.pk])
    prompt = make_prompt(exam)
    assert next_view() == reverse("uploads:essays", args=[exam.pk])
    [essay] = add_essays(prompt, 1)
    assert next_view() == reverse("marking:raters", args=[exam.pk])
    add_rater(exam, teacher, teacher)
    add_rater(exam, raters[0], teacher)
    rate(essay, raters[0], 1)
    assert next_view() == reverse("marking:start", args=[prompt.pk])
    rate(essay, teacher, 5)
    assert next_view() == reverse("marking:disputes", args=[exam.pk])
    rate(essay, teacher, 2)
    assert next_view() == reverse("results:exports", args=[exam.pk])


def test_each_person_sees_only_their_own_work(client_of, prompt, essays, teacher, raters, outsider, admin):
    overview, marking = reverse("exams:exam", args=[prompt.exam_id]), reverse("marking:start", args=[prompt.pk])

    def links(user, query=""):
        page = client_of(user).get(f"/{query}").text
        return [url for url in (overview, marking) if f'href="{url}"' in page]

    assert (links(teacher), links(raters[0]), links(outsider, "?show=others")) == ([overview], [marking], [])
    assert (links(admin), links(admin, "?show=others")) == ([], [overview])


def test_only_an_admin_loads_the_demo(client_of, admin, teacher):
    assert client_of(teacher).post(reverse("demo")).status_code == 404
    assert "model-labelled" in client_of(admin).post(reverse("demo")).text
    assert admin.exams.get().is_demo


def test_the_demo_loads_once_and_leaves_essays_to_mark(db, client):
    load_demo()
    exam, passwords = load_demo()
    assert Exam.objects.count() == 1
    assert Assignment.objects.to_do().filter(rater__username="demo-rater-1").count() == 6 * LEFT_TO_MARK
    assert set(Job.objects.queued().values_list("prompt", flat=True)) == {prompt.pk for prompt in exam.prompts.all()}
    login = {"username": "demo-teacher", "password": passwords["demo-teacher"]}
    assert client.post(reverse("accounts:login"), login).url == "/"
