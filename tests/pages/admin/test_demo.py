from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from essaygrader.demo import demo_prompt
from essaygrader.demo.lectures import LEFT_TO_MARK
from essaygrader.demo.loading import load_demo
from essaygrader.exams.models import Exam
from essaygrader.handwriting.drafts import transcribe
from essaygrader.handwriting.types import Layout
from essaygrader.intake.scans.images import answer_image
from essaygrader.intake.scans.models import Cut
from essaygrader.jobs.models import Job
from essaygrader.marking.models import Assignment
from essaygrader.term.changes import changes_between
from essaygrader.workers.running import run_job
from tests.marking.helpers import url


def test_only_an_admin_loads_the_demo(client_of, teacher):
    assert client_of(teacher).post(reverse("admin:demo")).status_code == 404


def test_the_demo_shows_its_three_jobs_before_any_model_has_run(client_of, admin):
    client = client_of(admin)
    tour = client.post(reverse("admin:demo"), follow=True)
    exams, page = tour.context["exams"], BeautifulSoup(tour.text, "lxml")
    assert all(words in tour.text for words in ("model-labelled", "not real handwriting"))
    assert {client.get(link["href"], follow=True).status_code for link in page.select("main a")} == {200}
    assert f'href="{reverse("admin:demo")}"' in client.get("/").text

    gradebook = BeautifulSoup(client.get(url("teacher:gradebook", exams["term"])).text, "lxml").select_one(".term").text
    assert all(words in gradebook for words in ("Late", "Not handed in", "Excused", "Attempt 2", "Awaiting marking"))
    assert Assignment.objects.to_do().filter(rater=admin, essay__prompt__exam=exams["term"]).exists()
    sample = SimpleUploadedFile("registrar.csv", Path(finders.find("demo/registrar.csv")).read_bytes())
    filling = client.post(url("teacher:registrar", exams["term"]), {"file": sample}).context["filling"]
    assert (len(filling.written), len(filling.left), filling.unlisted) == (16, 5, [])

    [section] = client.get(url("teacher:ranking", exams["entrance"])).context["sections"]
    assert (len(section["ranking"].totals), section["ranking"].unfinished, bool(section["line"])) == (12, 0, True)

    home = client.post(page.select_one("[formaction]")["formaction"], follow=True)
    address = BeautifulSoup(home.text, "lxml").select_one(".week-link")["href"]
    client.post(address, {"text": "富山県の女性たちの行動をきっかけに、騒動が全国に広がった。", "practise": ""})
    run_job(Job.objects.get(kind=Job.Kind.READ_PRACTICE).pk, "test")
    assert "内閣は、だれからだれに替わりましたか。" in client.get(address).text


@pytest.mark.django_db
def test_the_demo_loads_once_and_leaves_work_for_raters_and_workers(client):
    load_demo()
    Exam.objects.update(title="Renamed")
    exams, passwords = load_demo()
    assert Exam.objects.count() == 4
    assert Assignment.objects.to_do().filter(rater__username="demo-rater-1").count() == 6 * LEFT_TO_MARK
    scored = Job.objects.queued().filter(exam=exams["lectures"]).values_list("prompt", flat=True)
    assert set(scored) == {prompt.pk for prompt in exams["lectures"].prompts.all()}
    login = {"username": "demo-teacher", "password": passwords["demo-teacher"]}
    assert client.post(reverse("login"), login).url == "/"

    written = demo_prompt("heat-2")[1][0]["text"]
    draft = transcribe(answer_image(Cut.objects.first()), Layout.VERTICAL_GRID).text
    missed = sum(len(text) for text, is_changed in changes_between(written, draft).before if is_changed)
    assert missed < len(written) / 10


def test_the_fullest_home_and_sheets_keep_within_the_limit_on_queries(client_of, admin, django_assert_max_num_queries):
    exams, _passwords = load_demo(admin)
    client = client_of(admin)
    for address in ("/", url("teacher:sheets", exams["practice"]) + "?show=comments&show=machine"):
        with django_assert_max_num_queries(30):
            assert client.get(address).status_code == 200
