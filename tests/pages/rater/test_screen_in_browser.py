"""The rater's screen, driven by keys and fingers."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam
from essaygrader.exams.rubric import Axis, stored
from essaygrader.marking.models import Assignment
from tests.factories import PASSWORD, add_essays, make_exam, make_prompt, run_jobs
from tests.services import wait_until

pytestmark = pytest.mark.browser


def open_screen(page_of, rater, prompt, **options):
    page = page_of(rater, locale="en-GB", **options)
    page.goto(f"/prompts/{prompt.pk}/mark/")
    expect(page.locator("#score-1")).to_be_focused()
    return page


@pytest.fixture
def page(page_of, raters, prompt, essays):
    return open_screen(page_of, raters[0], prompt)


def shown(page):
    return Assignment.objects.get(token=page.url.split("/")[-2])


def in_order(rater):
    return Assignment.objects.filter(rater=rater).order_by("token")


def digits(assignment):
    scores = assignment.scores or {}
    return [scores[axis.key] for axis in assignment.essay.prompt.axes if scores]


def expect_state(page, state):
    expect(page.locator("#save-state")).to_have_attribute("data-state", state)


def expect_done(page, count):
    expect(page.locator("main")).to_contain_text(f"{count} of 6 marked")


def expect_scores(page, *scores):
    for number, score in enumerate(scores, 1):
        expect(page.locator(f"#score-{number}")).to_have_value(str(score))


def copies(page):
    return page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('unsaved'))")


def test_a_fast_typist_loses_no_key_and_each_score_lands_on_its_own_essay(page, raters):
    page.route("**/save/", lambda route: None)  # The server is slow to answer.
    page.keyboard.type("1234\n2345\n\n3451cgood")
    page.keyboard.press("Control+Enter")
    page.unroute("**/save/")
    expect_done(page, 3)
    assert [digits(each) for each in in_order(raters[0])] == [[1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 1], [], [], []]
    assert in_order(raters[0])[2].comment == "good"
    expect(page.locator("#essay .essay")).to_have_text(in_order(raters[0])[3].essay.text)
    assert not copies(page)


def test_every_change_is_saved_and_only_a_full_set_of_scores_is_confirmed(page):
    page.keyboard.type("39")
    expect_state(page, "range")
    page.keyboard.type("4\n")
    expect_state(page, "incomplete")
    page.keyboard.press("Backspace")
    expect_state(page, "saved")
    assert (shown(page).draft["scores"], shown(page).scores) == ({"comprehension": 3}, None)
    page.reload()
    expect_scores(page, 3, "")


def test_full_width_digits_work_and_the_enter_of_an_ime_never_submits(page, raters):
    ime = page.context.new_cdp_session(page)
    enter = {"type": "keyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    page.keyboard.insert_text("５")
    ime.send("Input.imeSetComposition", {"text": "４３２", "selectionStart": 3, "selectionEnd": 3})
    ime.send("Input.dispatchKeyEvent", enter)
    ime.send("Input.insertText", {"text": "４３２"})
    ime.send("Input.dispatchKeyEvent", enter)  # Where Safari sends it.
    expect_scores(page, 5, 4, 3, 2)
    page.keyboard.press("c")
    ime.send("Input.imeSetComposition", {"text": "よい", "selectionStart": 2, "selectionEnd": 2})
    ime.send("Input.dispatchKeyEvent", {**enter, "modifiers": 2})
    ime.send("Input.insertText", {"text": "良い"})
    expect_state(page, "saved")
    assert not Assignment.objects.confirmed()
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect_done(page, 1)
    first = in_order(raters[0])[0]
    assert (digits(first), first.comment) == ([5, 4, 3, 2], "良い")


def test_digits_left_in_an_ime_go_to_the_essay_that_appears(page, raters):
    page.route("**/save/", lambda route: None)
    page.keyboard.type("1111\n")
    composition = {"text": "２３", "selectionStart": 2, "selectionEnd": 2}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)
    page.unroute("**/save/")
    expect_done(page, 1)
    expect_scores(page, 2, 3, "")
    assert digits(in_order(raters[0])[0]) == [1, 1, 1, 1]


def test_scales_from_zero_and_with_two_digits(page_of, teacher, raters):
    exam = make_exam(teacher, raters)
    axes = [Axis("a", "A", low=0, high=10), Axis("b", "B", low=0, high=10), Axis("c", "C", low=0, high=100)]
    Exam.objects.filter(pk=exam.pk).update(rubric=stored(axes))
    exam.refresh_from_db()
    prompt = make_prompt(exam)
    add_essays(prompt)
    page = open_screen(page_of, raters[0], prompt)
    page.keyboard.type("100100\n1575\n1 07\n")
    expect_done(page, 3)
    assert [digits(each) for each in in_order(raters[0])[:3]] == [[10, 0, 100], [1, 5, 75], [1, 0, 7]]


def test_a_second_tab_cannot_overwrite_silently(page):
    other = page.context.new_page()
    other.goto(page.url)
    page.keyboard.type("5555")
    expect_state(page, "saved")
    other.keyboard.type("1111\n")
    expect(other.locator("#saved-elsewhere")).to_contain_text("5 5 5 5")
    assert set(shown(page).draft["scores"].values()) == {5}
    other.get_by_role("button", name="Keep what is on this screen").click()
    expect_state(other, "saved")
    kept = shown(page).draft
    assert set(kept["scores"].values()) == {1}
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Use what is saved").click()
    expect_scores(page, *kept["scores"].values())


def test_a_dropped_connection_loses_nothing_and_says_so(page, raters):
    page.context.set_offline(True)
    page.keyboard.type("4321\n")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.keyboard.type("5555\n")  # Meant for an essay that never came.
    assert copies(page)
    page.context.set_offline(False)
    expect_done(page, 1)
    expect_scores(page, "", "", "", "")
    assert [digits(each) for each in in_order(raters[0])[:2]] == [[4, 3, 2, 1], []]
    assert not copies(page)


def test_work_survives_closing_the_tab_while_offline(page):
    page.context.set_offline(True)
    page.keyboard.type("432cdraft")
    expect_state(page, "unsaved")
    context, url = page.context, page.url
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    expect_state(page, "saved")
    assert (
        shown(page).draft.items()
        >= {"scores": {"comprehension": 4, "logic": 3, "validity": 2}, "comment": "draft"}.items()
    )
    assert not copies(page)


def test_work_left_in_a_closed_tab_is_saved_from_any_other_essay(page, raters):
    page.context.set_offline(True)
    page.keyboard.type("5")
    expect_state(page, "unsaved")
    context, (first, second) = page.context, in_order(raters[0])[:2]
    page.close()
    context.set_offline(False)
    page = context.new_page()
    with page.expect_response(f"**/{first.token}/save/"):
        page.goto(f"/mark/{second.token}/")
    expect_scores(page, "")
    assert [each.work["scores"] for each in in_order(raters[0])[:2]] == [{"comprehension": 5}, {}]


def test_a_save_whose_answer_was_lost_is_no_conflict(page, raters):
    page.route("**/save/", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.type("1234\n")
    expect_done(page, 1)
    assert digits(in_order(raters[0])[0]) == [1, 2, 3, 4]


def test_an_expired_login_loses_nothing(page, raters):
    Session.objects.all().delete()
    page.keyboard.type("2222\n")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Log in, in a new tab").click()
    opened.value.fill("[name=username]", raters[0].username)
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.keyboard.press("Enter")
    expect_done(page, 1)
    assert digits(in_order(raters[0])[0]) == [2, 2, 2, 2]


def test_a_text_corrected_meanwhile_is_shown_before_it_is_marked(page, prompt, teacher):
    save_essays(prompt, {shown(page).essay.student: "訂正した本文である。"}, teacher)
    page.keyboard.type("3")
    page.get_by_role("link", name="Show it as it is now").click()
    expect(page.locator("#essay .essay")).to_have_text("訂正した本文である。")
    expect_scores(page, 3)
    expect_state(page, "saved")


def test_hold_back_phrases_and_vertical_text(page, raters):
    first, second = in_order(raters[0])[:2]
    page.keyboard.type("h")
    expect(page).to_have_url(re.compile(str(second.token)))
    page.keyboard.type("3333c根拠が明確")
    page.get_by_role("button", name="Keep this comment as a phrase").click()
    expect(page.locator("[data-phrase]")).to_be_visible()
    expect(page.locator("#score-4")).to_be_focused()
    page.keyboard.type("\npp")
    expect(page).to_have_url(re.compile(str(first.token)))
    expect(page.locator("#essay")).to_contain_text("On hold")
    page.get_by_role("button", name="根拠が明確").click()
    page.keyboard.type("v")
    expect(page.locator("#essay .essay")).to_have_css("writing-mode", "vertical-rl")
    page.keyboard.type("4444\n")
    expect_done(page, 2)
    first.refresh_from_db()
    assert (first.feedback, first.is_held) == ("根拠が明確", False)


def test_switching_language_stays_on_the_essay_that_is_shown(page, raters):
    page.keyboard.type("3333\n")
    expect_done(page, 1)
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    assert shown(page) == in_order(raters[0])[1]


def test_touch(page_of, raters, prompt):
    add_essays(prompt, 1)
    page = open_screen(page_of, raters[0], prompt, has_touch=True, viewport={"width": 820, "height": 1100})
    for name in ("理解力 2", "論理性 3", "妥当性 4", "文章力 5", "Confirm"):
        page.get_by_role("button", name=name).tap()
    expect(page.get_by_text("You have marked every essay")).to_be_visible()
    assert digits(in_order(raters[0])[0]) == [2, 3, 4, 5]


@pytest.mark.parametrize("width", [390, 320])
def test_on_a_phone_the_pad_covers_nothing_and_the_buttons_stay_in_view(page_of, raters, prompt, essays, width):
    page = open_screen(page_of, raters[0], prompt, has_touch=True, viewport={"width": width, "height": 640})
    confirm = page.get_by_role("button", name="Confirm")
    confirm.tap()
    expect(page.locator("#score-1")).to_be_in_viewport(ratio=1)
    for name in ("理解力 2", "論理性 3", "妥当性 4", "文章力 5"):
        page.get_by_role("button", name=name).tap()
        expect(confirm).to_be_in_viewport(ratio=1)
        expect(page.locator("#save-state")).to_be_in_viewport(ratio=1)
    essay, pad, name = (page.locator(each).first.bounding_box() for each in ("#essay", ".scoring", ".axis label"))
    assert pad["y"] >= essay["y"] + essay["height"]
    assert name["height"] < 25
    confirm.tap()
    expect_done(page, 1)
    expect(page.locator("#essay h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.goto(f"/prompts/{prompt.pk}/my-marking/")
    assert page.locator("tbody tr").last.bounding_box()["height"] < 100


def test_a_digit_too_many_changes_no_score(page):
    page.keyboard.type("12345")
    expect_state(page, "spent")
    expect_scores(page, 1, 2, 3, 4)
    page.keyboard.press("Backspace")
    page.keyboard.type("5")
    expect_scores(page, 1, 2, 3, 5)


def test_digits_that_a_lock_refused_do_not_come_back(page, exam):
    Exam.objects.update(locked_at=timezone.now())
    page.keyboard.type("12")
    expect(page.get_by_text("is locked")).to_be_visible()
    expect_scores(page, "", "")
    Exam.objects.update(locked_at=None)
    page.reload()
    expect_state(page, "empty")
    assert not copies(page)


@pytest.fixture
def weekly_page(page_of, teacher):
    prompt = make_prompt(make_exam(teacher, [teacher], mode="weekly"), method="wdmidf")
    add_essays(prompt)
    run_jobs()
    return open_screen(page_of, teacher, prompt)


@pytest.mark.parametrize("name", ["Accept", "Hold"])
def test_a_double_click_leaves_the_next_essay_alone(weekly_page, name):
    weekly_page.get_by_role("button", name=name).dblclick(delay=300)
    changed = Assignment.objects.exclude(scores=None, is_held=False)
    wait_until(changed.exists)
    weekly_page.wait_for_timeout(600)
    assert changed.count() == 1


@pytest.mark.parametrize("words", ["arigatou gozaimasita", "hanasi ga wakaru", "a fair answer"])
def test_words_typed_outside_the_comment_mark_nothing(weekly_page, words):
    weekly_page.keyboard.type(words, delay=30)
    weekly_page.wait_for_timeout(600)
    expect_state(weekly_page, "words")
    assert not Assignment.objects.exclude(scores=None, is_held=False)


def test_a_weekly_suggestion_is_accepted_with_one_key(weekly_page):
    page = weekly_page
    first = shown(page)
    expect(page.locator("#essay h2")).to_contain_text(first.essay.student.name)
    suggested = int(page.locator(".suggestion strong").inner_text())
    page.keyboard.type("a")
    expect_done(page, 1)
    first.refresh_from_db()
    assert (first.scores, first.assisted) == ({"overall": suggested}, True)
