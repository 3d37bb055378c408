"""Opinion prompts and wrong characters, from the teacher's form to the rater's screen."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from essaygrader.autoscore.reasons import essay_reasons
from essaygrader.exams.models import Essay, Exam
from essaygrader.exams.rubric import four_axes, opinion_axes
from essaygrader.marking.models import Assignment
from essaygrader.results.suggestions import suggestion_for, wrong_character_offers
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.marking.helpers import outcome_of
from tests.marking.schemes import BOTH, make_scheme_prompt
from tests.scoring.auto.test_opinions import AGAINST, CLUBS, FOR

MISSPELT = BOTH + "専問の知識と専問の道具があれば、以外と防げる。"


@pytest.fixture
def weekly(teacher):
    return make_exam(teacher, [teacher], mode=Exam.Mode.WEEKLY)


def test_a_question_alone_is_scored_under_a_rubric_for_opinions(client_of, teacher, exam):
    client = client_of(teacher)
    fields = {"question": CLUBS.question, "is_opinion": "on", "set_aside_length": 5}
    client.post(reverse("teacher:add_prompt", args=[exam.pk]), fields)
    prompt = exam.prompts.get()
    assert [axis.levels for axis in prompt.rubric] == [axis.levels for axis in opinion_axes()]
    essay, _ = add_essays(prompt, [FOR.replace("経験者", "経検者"), AGAINST])
    run_jobs()
    assert "経検 → <b>経験</b>" in client.get(reverse("teacher:essay", args=[essay.pk])).text


def test_a_rubric_that_the_teacher_changed_is_kept(exam):
    exam.rubric[0]["weight"] = 2
    exam.save()
    assert make_prompt(exam, is_opinion=True).own_rubric is None


def test_the_template_keeps_the_marks(client_of, teacher, raters, prompt, essays):
    rate(essays[0], raters[0], 4)
    client_of(teacher).post(reverse("teacher:rubric", args=[prompt.exam_id]), {"for_opinions": ""})
    axes = Exam.objects.get(pk=prompt.exam_id).axes
    assert [axis.description for axis in axes] == [axis.description for axis in opinion_axes()]
    assert [mark.scores for mark in outcome_of(essays[0]).marks] == [{axis.key: 4 for axis in four_axes()}]


def test_nothing_in_an_unchecked_draft_is_called_a_wrong_character(teacher, weekly):
    [essay] = add_essays(make_scheme_prompt(weekly), [MISSPELT])
    run_jobs()
    suggestion = suggestion_for(teacher, essay)
    assert wrong_character_offers(essay.prompt, essay_reasons(essay, suggestion)) == {"typo": 2}
    Essay.objects.filter(pk=essay.pk).update(is_unchecked=True)
    essay.refresh_from_db()
    assert wrong_character_offers(essay.prompt, essay_reasons(essay, suggestion)) == {}
    assert essay_reasons(essay, suggestion).slips == []


@pytest.mark.browser
def test_wrong_characters_cost_nothing_until_the_rater_counts_them(page_of, teacher, weekly):
    [essay] = add_essays(make_scheme_prompt(weekly), [MISSPELT])
    run_jobs()
    page = page_of(teacher, locale="en-GB")
    page.goto(f"/prompts/{essay.prompt_id}/mark/")
    expect(page.locator(".wrong-words")).to_contain_text("以外 → 意外")
    expect(page.locator("#total")).to_have_text("5")
    offer = page.get_by_role("button", name="Count the machine's finds (2)")
    offer.click()
    expect(page.locator("#total")).to_have_text("3")
    expect(offer).to_be_hidden()
    page.keyboard.press("Enter")
    page.wait_for_url("**/my-marking/")
    assert Assignment.objects.get(essay=essay).scores["typo"] == 2
