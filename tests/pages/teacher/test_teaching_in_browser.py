"""The teacher's controls, from an invitation to a deletion, with axe on each page."""

import pytest
from playwright.sync_api import expect

from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam
from essaygrader.marking.outcomes import Status
from tests.accessibility import assert_accessible
from tests.factories import PASSWORD, add_essays, make_exam, make_prompt, rate, run_jobs
from tests.marking.helpers import outcome_of, url

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_invited_rater_marks_and_the_teacher_settles_the_difference(page_of, new_page, teacher):
    exam = make_exam(teacher)
    prompt = make_prompt(exam, max_characters=10)
    [essay] = add_essays(prompt, 1)
    page = page_of(teacher, locale="en-GB")
    page.goto(url("teacher:raters", exam))
    press(page, "I mark too")
    press(page, "Make an invitation link")
    link = page.locator("#link-to-share").input_value()
    assert_accessible(page)

    guest = new_page(locale="en-GB")
    guest.goto(link)
    assert_accessible(guest)
    for name, value in {"username": "guest", "password1": PASSWORD, "password2": PASSWORD}.items():
        guest.fill(f"[name={name}]", value)
    press(guest, "Create account")
    guest.locator(f"a[href='{url('rater:start', prompt)}']").first.click()
    expect(guest.locator("#score-1")).to_be_focused()
    guest.keyboard.type("533")
    assert_accessible(guest)
    guest.keyboard.type("3\n")
    expect(guest.get_by_text("You have marked every essay")).to_be_visible()
    assert_accessible(guest)

    rate(essay, teacher, 3)
    page.get_by_role("link", name="Third readings").click()
    expect(page.get_by_role("link", name="Read and decide")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Read and decide").click()
    page.check("[name=score_comprehension][value='4']")
    page.get_by_label("Reason").fill("中間が妥当")
    assert_accessible(page)
    press(page, "Decide the final score")
    expect(page.get_by_text("The final score is decided.")).to_be_visible()

    save_essays(prompt, {essay.student: "訂正した本文である。"}, teacher)
    page.get_by_role("link", name="S0001").click()
    expect(page.get_by_text("Decided by one of its raters")).to_be_visible()
    page.get_by_text("Deduct points").click()
    page.get_by_label("Points to deduct").fill("2")
    page.locator("#deduction_reason").fill("字数超過")
    assert_accessible(page)
    press(page, "Save the deduction")
    expect(page.get_by_text("The deduction is saved.")).to_be_visible()
    assert outcome_of(essay).points == 11
    press(page, "Send back to its raters")
    page.get_by_role("link", name="This essay's history").click()
    expect(page.locator(".history")).to_contain_text("Sent back to raters")
    assert_accessible(page)
    assert outcome_of(essay).status is Status.UNMARKED


def test_changing_the_rubric_then_locking_copying_and_deleting(page_of, exam, essays, raters, teacher):
    rate(essays[0], raters[0], 4)
    page = page_of(teacher, locale="en-GB")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(url("teacher:rubric", exam))
    press(page, "Add an axis")
    page.keyboard.type("Originality")
    assert_accessible(page)
    press(page, "Save the rubric")
    press(page, "Go back without changing it")
    expect(page.locator("[name=axis-4-name]")).to_have_value("Originality")
    press(page, "Save the rubric")
    expect(page.get_by_text("rater-1: To be marked again")).to_be_visible()
    assert_accessible(page)
    press(page, "Go ahead")
    expect(page.get_by_text("The rubric is saved.")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    press(page, "Lock the exam")
    press(page, "Go ahead")
    expect(page.get_by_role("button", name="Save the settings")).to_be_disabled()
    assert_accessible(page)
    press(page, "Copy the exam")
    expect(page.get_by_text("This is the copy.")).to_be_visible()
    assert len(Exam.objects.first().axes) == 5
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Delete the exam").click()
    page.get_by_label("I understand").check()
    assert_accessible(page)
    press(page, "Delete the exam")
    expect(page.get_by_text("Deleted “Copy of")).to_be_visible()
    assert list(Exam.objects.all()) == [exam]


def test_the_weekly_screen_in_vertical_text_passes_axe(page_of, teacher):
    prompt = make_prompt(make_exam(teacher, [teacher], mode="weekly"))
    add_essays(prompt)
    run_jobs()
    page = page_of(teacher, viewport={"width": 820, "height": 1100})
    page.goto(url("rater:start", prompt))
    expect(page.locator("#score-1")).to_be_focused()
    page.keyboard.type("v")
    expect(page.locator(".suggestion")).to_be_visible()
    assert_accessible(page)
