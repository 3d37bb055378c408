"""Marking by key points, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.models import Exam
from essaygrader.marking.models import Assignment
from tests.factories import add_essays, make_exam, run_jobs
from tests.marking.helpers import outcome_of
from tests.marking.schemes import BOTH, ONLY_A, SCHEME, TEXTS, make_scheme_prompt

pytestmark = pytest.mark.browser


def open_screen(page_of, rater, prompt):
    page = page_of(rater, locale="en-GB")
    page.goto(f"/prompts/{prompt.pk}/mark/")
    expect(page.locator("#ticks")).to_be_focused()
    return page


def press(page, keys, total):
    page.keyboard.type(keys)
    expect(page.locator("#total")).to_have_text(total)


@pytest.fixture
def weekly(teacher):
    return make_scheme_prompt(make_exam(teacher, [teacher], mode=Exam.Mode.WEEKLY))


def test_each_digit_changes_one_row_and_the_running_total(page_of, exam, raters):
    [essay] = add_essays(make_scheme_prompt(exam), [ONLY_A])
    page = open_screen(page_of, raters[0], essay.prompt)
    expect(page.locator("[data-tick=term]")).to_contain_text("By rule: 排熱")
    for keys, total in [("12", "4.5"), ("5", "5"), ("33", "3"), ("3", "5"), ("1", "3"), ("3", "2")]:
        press(page, keys, total)
    press(page, "2", "0")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    page.wait_for_url("**/my-marking/")
    assert Assignment.objects.get(rater=raters[0]).scores == {"a": 1, "b": 2, "typo": 1, "term": 0}


def test_a_rule_that_came_to_apply_meanwhile_is_shown_and_not_taken_as_overruled(page_of, exam, raters, teacher):
    [essay] = add_essays(make_scheme_prompt(exam), [BOTH])
    page = open_screen(page_of, raters[0], essay.prompt)
    change_prompt(essay.prompt, teacher, min_characters=100)
    press(page, "1", "3")
    expect(page.locator("[data-problem=outdated]")).to_be_visible()
    page.reload()
    press(page, "2", "0")
    page.keyboard.press("Enter")
    page.wait_for_url("**/my-marking/")
    assert Assignment.objects.get(rater=raters[0]).scores == {"a": 2, "b": 2}


def test_space_goes_on_from_the_ticks_to_the_rubric(page_of, exam, raters):
    [essay] = add_essays(make_scheme_prompt(exam, SCHEME | {"uses_rubric": True}), [BOTH])
    page = open_screen(page_of, raters[0], essay.prompt)
    press(page, "12", "–")
    press(page, " 4321", "15")
    press(page, "-3", "14")


def test_enter_accepts_the_machines_ticks_and_a_double_enter_accepts_one_essay(page_of, weekly, teacher):
    essays = add_essays(weekly, [BOTH, BOTH + "以上。"])
    run_jobs()
    page = open_screen(page_of, teacher, weekly)
    expect(page.locator("#total")).to_have_text("5")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("1 of 2 marked")
    page.wait_for_timeout(600)
    assert {outcome_of(essay).points for essay in essays} == {5, None}


def test_a_class_is_marked_one_key_point_at_a_time(page_of, weekly, teacher):
    essays = add_essays(weekly, TEXTS)
    run_jobs()
    page = page_of(teacher, locale="en-GB")
    page.goto(f"/prompts/{weekly.pk}/key-points/")
    page.keyboard.type(page.locator(".tick", has_text=ONLY_A).get_attribute("data-digit"))
    for _screen in ("要素A", "要素B", "confirmation"):
        page.wait_for_timeout(600)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert [outcome_of(essay).points for essay in essays] == [5, 0.5, 2, 0, 0]


def test_red_pen_keeps_its_phrase_in_vertical_text_and_after_a_reload(page_of, exam, raters):
    [essay] = add_essays(make_scheme_prompt(exam), ["𠮷田さんは排熱と言い、私も排熱だと思う。"])
    page = open_screen(page_of, raters[0], essay.prompt)
    page.keyboard.press("v")
    page.evaluate("""() => {
      const text = document.querySelector("#essay .essay").firstChild, start = text.data.lastIndexOf("排熱");
      getSelection().setBaseAndExtent(text, start, text, start + 2);
    }""")
    page.keyboard.press("r")
    page.keyboard.insert_text("何の熱か")
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")
    page.reload()
    expect(page.locator("#red-pen textarea")).to_have_value("何の熱か")
    assert page.evaluate("[...CSS.highlights.get('red-pen')].map(each => [each.startOffset, `${each}`])") == [
        [14, "排熱"]
    ]
    assert Assignment.objects.get(rater=raters[0]).draft["remarks"] == [
        {"start": 13, "quote": "排熱", "text": "何の熱か"}
    ]


def test_on_a_phone_the_rows_bear_the_essays_numbers_and_no_keys_are_named(page_of, weekly, teacher):
    add_essays(weekly, [BOTH])
    run_jobs()
    page = page_of(teacher, viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    page.goto(f"/prompts/{weekly.pk}/mark/")
    expect(page.locator(".essay [data-number='2']")).to_be_visible()
    expect(page.locator("[data-tick=b] [data-number='2']")).to_be_visible()
    expect(page.locator("#save-state")).to_have_css("visibility", "hidden")
