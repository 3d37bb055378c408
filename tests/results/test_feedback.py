import re

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from essaygrader.results.models import ConfirmedPoints
from tests.factories import run_jobs
from tests.results.helpers import AWKWARD, set_machine

pytestmark = pytest.mark.usefixtures("english_rubric")


@pytest.fixture
def sheet_of(visit, exam):
    def text(essay, **query):
        page = visit("sheets", exam.pk, student=essay.student_id, **query)
        [sheet] = BeautifulSoup(page.content, "html.parser").select(".sheet")
        return sheet.text

    return text


@pytest.fixture
def form(visit, prompt, marked):
    """What a browser would send from the review page, left as it is. The machine has judged one essay."""
    run_jobs()
    set_machine(prompt, {marked["agreed"]: {"coverage": ["covered", "missing"]}})

    def fields():
        page = BeautifulSoup(visit("key_points", prompt.pk).content, "html.parser")
        return {each["name"]: each.get("value", "on") for each in page.select(".review :is([type=hidden], [checked])")}

    return fields


@pytest.fixture
def submit(client_of, teacher, prompt):
    return lambda fields: client_of(teacher).post(reverse("teacher:key_points", args=[prompt.pk]), fields, follow=True)


def test_a_sheet_has_the_essay_scores_and_rubric(sheet_of, marked):
    run_jobs()
    sheet = sheet_of(marked["agreed"])
    for part in (AWKWARD, "3 / 5 (2.5)", "10 / 20", "Claims and reasons are clearly linked."):
        assert part in sheet
    assert not re.search("rater-1|Machine|所見|地表が熱をためる", sheet)
    assert "−1.5 提出遅れ" in sheet_of(marked["decided"])
    assert " / 5" not in sheet_of(marked["disputed"])


def test_names_and_machine_scores_are_printed_when_chosen(sheet_of, marked):
    run_jobs()
    sheet = sheet_of(marked["agreed"], show=["rater_names", "machine"], prompt=1)
    assert "rater-1, rater-2" in sheet
    assert "Machine score Comprehension 1" in sheet
    assert not re.search("所見|Q2", sheet)


def test_the_class_gets_a_sheet_each_but_for_the_absent(visit, exam, marked):
    assert [sheet.student.code for sheet in visit("sheets", exam.pk).context["sheets"]] == [
        f"S000{n}" for n in range(1, 9)
    ]


def test_key_points_are_printed_as_the_teacher_corrected_them(form, submit, sheet_of, marked):
    essay = marked["agreed"]
    response = submit(form() | {f"point-{essay.pk}-1": "partly"})
    assert "1 of 6 confirmed" in response.text  # Essays with no answer at all are passed over.
    assert "Covered 地表が熱をためる。Partly covered 人工排熱が多い。" in sheet_of(essay)
    assert "地表が熱をためる" not in sheet_of(marked["decided"])
    submit(form())
    assert Event.objects.get(action=Action.POINTS_CONFIRMED).after == {
        "地表が熱をためる。": "covered",
        "人工排熱が多い。": "partly",
    }


def test_unticking_takes_a_confirmation_back(form, submit, marked):
    submit(form())
    assert ConfirmedPoints.objects.count() == 1
    submit({name: value for name, value in form().items() if not name.startswith("confirm")})
    assert not ConfirmedPoints.objects.exists()


@pytest.mark.parametrize("change", ["essay", "points"])
def test_a_confirmation_lapses_and_an_old_form_is_refused(form, submit, sheet_of, prompt, marked, teacher, change):
    essay, fields = marked["agreed"], form()
    submit(fields)
    if change == "essay":
        save_essays(prompt, {essay.student: "書き起こしを直した答案である。"}, teacher)
    else:
        change_prompt(prompt, teacher, key_points=["地表が熱をためる。", "風が弱まる。"])
    assert "changed meanwhile" in submit(fields).text
    assert "地表が熱をためる" not in sheet_of(essay)


def test_a_locked_exam_takes_no_confirmation(form, submit):
    fields = form()
    Exam.objects.update(locked_at=timezone.now())
    assert submit(fields).status_code == 423
    assert not ConfirmedPoints.objects.exists()


def test_a_half_answered_essay_comes_back_as_it_was_left(form, submit, marked):
    name = f"point-{marked['half'].pk}-0"
    page = BeautifulSoup(submit(form() | {name: "partly"}).content, "html.parser")
    assert "1 essay was not confirmed" in page.text
    assert page.select_one(f"[name={name}][checked]")["value"] == "partly"
    assert not ConfirmedPoints.objects.filter(essay=marked["half"]).exists()
