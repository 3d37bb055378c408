import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Exam, Member
from essaygrader.exams.rubric import Axis, stored
from essaygrader.results.agreement.comparison import run_methods
from tests.accessibility import assert_accessible
from tests.factories import make_exam, make_prompt, make_user, run_jobs
from tests.results.agreement.builders import MACHINE, RATER_1, RATER_2, marked_class, store_scores

SETTINGS = {"machine_gap": 1.5, "audit_percent": 20}


def pages(prompt):
    return [
        *(reverse(f"teacher:{name}", args=[prompt.exam_id]) for name in ("agreement", "second_reader")),
        *(reverse(f"teacher:{name}", args=[prompt.pk]) for name in ("prompt_agreement", "methods")),
    ]


def changes(prompt):
    key = {"recall_floor": 0.5, "precision_threshold": 0.5, "right_from": 4}
    return [
        (reverse("teacher:second_reader", args=[prompt.exam_id]), {"mode": "on", **SETTINGS}),
        (reverse("teacher:call_raters", args=[prompt.exam_id]), {}),
        (reverse("teacher:methods", args=[prompt.pk]), {"methods": "wd"}),
        (reverse("teacher:pick_method", args=[prompt.pk]), {"method": "wd"}),
        (reverse("teacher:answer_key", args=[prompt.pk]), key),
    ]


def test_only_the_exams_teachers_and_admins_get_in(prompt, teacher, admin, outsider, raters, client_of):
    add_member(prompt.exam, teammate := make_user("teammate", teacher.role), Member.Role.CO_TEACHER)
    for user in (teacher, teammate, admin, outsider, raters[0]):
        client, is_welcome = client_of(user), user in (teacher, teammate, admin)
        assert {client.get(url).status_code for url in pages(prompt)} == {200 if is_welcome else 404}
        assert {client.post(*each).status_code for each in changes(prompt)} == {302 if is_welcome else 404}


def test_a_locked_exam_can_be_read_but_not_changed(prompt, teacher, client_of):
    marked_class(prompt)
    Exam.objects.update(locked_at=timezone.now())
    client = client_of(teacher)
    assert {client.get(url).status_code for url in pages(prompt)} == {200}
    assert {client.post(*each).status_code for each in changes(prompt)} == {423}


@pytest.mark.parametrize("junk", ["", "x", "-1", "²", "nan", "9" * 5000, "\0"])
def test_garbage_in_the_query_string_is_harmless(prompt, teacher, client_of, junk):
    marked_class(prompt)
    query = dict.fromkeys(["axis", "human", "machine", "page", *SETTINGS], junk)
    assert {client_of(teacher).get(url, query).status_code for url in pages(prompt)} == {200}


def test_a_prompt_that_people_alone_mark_still_has_its_pages(exam, teacher, client_of):
    prompt = make_prompt(exam, model_answers=[])
    marked_class(prompt, machine=[])
    report, _, _, methods = (client_of(teacher).get(url).text for url in pages(prompt))
    assert "0.5585" in report
    assert "People alone mark this prompt" in methods


def test_queries_grow_with_neither_essays_nor_prompts_nor_methods(prompt, exam, teacher, client_of):
    def count():
        with CaptureQueriesContext(connection) as queries:
            for url in pages(prompt):
                start = len(queries)
                client.get(url)
                yield len(queries) - start

    client = client_of(teacher)
    marked_class(prompt)
    run_methods(prompt, ["lda"])  # Workers are asked about only while a job waits.
    few = list(count())
    essays = marked_class(prompt, RATER_1 * 4, RATER_2 * 4, MACHINE * 4, coverage=["missing"])
    marked_class(make_prompt(exam), coverage=["missing"])
    for method in ("wd", "lsi", "bert-2"):
        store_scores(prompt, essays, MACHINE * 4, method=method)
    run_methods(prompt, ["lda", "bert"])
    assert list(count()) == few
    assert max(few) <= 30


def test_unlike_scales_are_never_pooled(prompt, exam, teacher, client_of):
    marked_class(prompt)
    marked_class(make_prompt(exam))
    wide = make_prompt(exam, own_rubric=stored([Axis("logic", prompt.axes[1].name, low=0, high=50, follows="logic")]))
    marked_class(wide, [12, 13, 50], [12, 13, 50], [11, 14, 3])
    client, url = client_of(teacher), pages(prompt)[0]
    sections = client.get(url).context["sections"]
    assert [each.verdict.machine.n for each in sections] == [24, 24, 24, 24, 3]
    assert len({each.slug for each in sections}) == len({each.label for each in sections}) == 5
    page = client.get(url, {"axis": sections[-1].slug, "human": 10, "machine": 10})
    assert [line.final for line in page.context["cell"]] == [12, 13]


def test_a_weak_prompt_is_not_hidden_by_strong_ones(prompt, exam, teacher, client_of):
    marked_class(prompt, RATER_1 * 9, [], RATER_1 * 9)
    marked_class(make_prompt(exam), RATER_1 * 3, [], RATER_2 * 3)
    page = client_of(teacher).get(pages(prompt)[0]).text
    assert "Meets the criteria" in page
    assert "these prompts fall short: Q2." in page


def test_a_preview_saves_nothing_and_the_switch_does(prompt, exam, teacher, client_of):
    client, url = client_of(teacher), pages(prompt)[1]

    def state():
        return Exam.objects.values_list("machine_reads_second", "machine_gap", "audit_percent").get()

    client.get(url, {"mode": "on", **SETTINGS})
    assert client.post(url, {"mode": "on", "machine_gap": 1, "audit_percent": 0}).context["form"].errors
    assert state() == (False, 1, 10)
    client.post(url, {"mode": "on", **SETTINGS})
    assert state() == (True, 1.5, 20)
    client.post(url, {"mode": "off"})
    assert state() == (False, 1.5, 20)


@pytest.mark.parametrize(("mode", "people"), [(Exam.Mode.WEEKLY, 2), (Exam.Mode.FORMAL, 1)])
def test_it_cannot_be_turned_on_without_an_independent_second_person(teacher, raters, client_of, mode, people):
    exam = make_exam(teacher, raters[:people], mode=mode)
    page = client_of(teacher).post(reverse("teacher:second_reader", args=[exam.pk]), {"mode": "on", **SETTINGS})
    assert page.context["obstacle"]
    assert not Exam.objects.get().machine_reads_second


@pytest.mark.browser
def test_the_pages_in_a_browser(prompt, teacher, page_of):
    marked_class(prompt, coverage=["missing"])
    run_methods(prompt, ["crater"])
    run_jobs()
    page = page_of(teacher, locale="en")
    _, second_reader, report, _ = pages(prompt)
    for url in pages(prompt):
        page.goto(url)
        for summary in page.locator("summary").all():
            summary.click()
        assert_accessible(page)

    page.goto(second_reader)
    page.get_by_label("Gap that calls a second rater").fill("5")
    page.get_by_text("no doubts: 12").wait_for()
    page.get_by_role("button", name="Save and turn on").click()
    page.get_by_role("button", name="Turn off").wait_for()

    page.goto(report)
    page.get_by_role("link", name="Final score 2, machine 3: 1").click()
    page.get_by_text("S0003").wait_for()
    assert page.get_by_text("S0002").count() == 0
