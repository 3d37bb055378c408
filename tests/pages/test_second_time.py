"""A double click, a tab left open, a reload and a lost connection."""

import re
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from essaygrader.accounts.models import Invitation
from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.models import Exam
from essaygrader.pages import once
from essaygrader.pages.models import Submission
from tests.factories import PASSWORD, run_jobs
from tests.marking.helpers import as_posted, url

NEW_EXAM = {"title": "入試", "mode": "formal", "language": "ja"}


class HiddenFields(HTMLParser):
    def handle_starttag(self, tag, attributes):
        if dict(attributes).get("name") in ("ticket", "began_with"):
            self.found[dict(attributes)["name"]] = dict(attributes)["value"]


def hidden_in(response):
    parser = HiddenFields()
    parser.found = {}
    parser.feed(response.text)
    return parser.found


def filled_in(response):
    return as_posted(response.context["form"]) | hidden_in(response)


def test_a_form_sent_twice_acts_once_and_a_fresh_copy_acts_again(client_of, teacher):
    client, address = client_of(teacher), url("teacher:new_exam")
    sent = NEW_EXAM | hidden_in(client.get(address))
    assert client.post(address, sent | {"title": ""}).status_code == 200
    assert client.post(address, sent).url == client.post(address, sent).url
    assert Exam.objects.count() == 1
    client.post(address, NEW_EXAM | hidden_in(client.get(address)))
    assert Exam.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_copies_that_arrive_together_act_once(client_of, teacher):
    clients, address = [client_of(teacher) for _ in range(4)], url("teacher:new_exam")
    sent = NEW_EXAM | hidden_in(clients[0].get(address))

    def send(client):
        try:
            return client.post(address, sent).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, clients)) == {url("teacher:exam", Exam.objects.get())}


def test_a_form_whose_first_copy_never_finished_is_not_run_again(client_of, teacher, monkeypatch):
    client, sent = client_of(teacher), NEW_EXAM | {"ticket": "1"}
    client.post(url("teacher:new_exam"), sent)
    Submission.objects.update(led_to="")
    monkeypatch.setattr(once, "PATIENCE_SECONDS", 0.15)
    response = client.post(url("teacher:new_exam"), sent)
    assert (response.status_code, Exam.objects.count()) == (409, 1)
    assert "入試" in response.text


def test_a_form_that_a_killed_server_left_unfinished_can_be_sent_again(client_of, teacher, monkeypatch):
    client, sent = client_of(teacher), NEW_EXAM | {"ticket": "1"}
    client.post(url("teacher:new_exam"), sent)
    Exam.objects.all().delete()
    Submission.objects.update(led_to="")
    monkeypatch.setattr(once, "STARTED_AT", timezone.now())
    assert client.post(url("teacher:new_exam"), sent).url == url("teacher:exam", Exam.objects.get())
    monkeypatch.setattr(once, "STARTED_AT", timezone.now())
    assert client.post(url("teacher:new_exam"), sent).url == url("teacher:exam", Exam.objects.get())


def test_a_login_sent_twice_logs_in_both_times(client, teacher):
    for _ in range(2):
        client.cookies.clear()
        client.post("/login/", {"username": "teacher", "password": PASSWORD, "ticket": "1"})
        assert client.get("/").status_code == 200


def test_a_stale_form_keeps_what_was_typed_and_what_was_saved_meanwhile(client_of, teacher, prompt):
    client, address = client_of(teacher), url("teacher:edit_prompt", prompt)
    left_open = filled_in(client.get(address))
    change_prompt(prompt, teacher, model_answers=["新しい模範解答である。"], title="先に保存した題")
    refused = client.post(address, left_open | {"question": "書き直した問い", "title": "後の題"})
    assert refused.context["form"].errors["title"] == ["Saved meanwhile: 先に保存した題"]
    prompt.refresh_from_db()
    assert prompt.title == "先に保存した題"
    assert client.post(address, filled_in(refused)).status_code == 302
    prompt.refresh_from_db()
    assert (prompt.question, prompt.title) == ("書き直した問い", "後の題")
    assert (prompt.model_answers, prompt.key_points) == (["新しい模範解答である。"], [])


def test_a_stale_tick_is_not_put_back(client_of, teacher, exam):
    client, address = client_of(teacher), url("teacher:settings", exam)
    left_open = filled_in(client.get(address))
    Exam.objects.update(blind=False)
    refused = client.post(address, left_open | {"title": "改題"})
    assert refused.status_code == 200
    client.post(address, filled_in(refused))
    assert Exam.objects.values_list("title", "blind").get() == ("改題", False)


def test_a_stale_rubric_is_refused(client_of, teacher, exam):
    client, address = client_of(teacher), url("teacher:rubric", exam)
    page = client.get(address)
    forms = page.context["form"]
    left_open = hidden_in(page)
    for form in (forms.management_form, *forms):
        left_open |= as_posted(form)
    Exam.objects.update(rubric=exam.rubric[:2])
    assert "changed elsewhere" in client.post(address, left_open).text
    assert len(Exam.objects.get().rubric) == 2


def test_a_form_that_a_lock_refuses_gives_its_text_back(client_of, teacher, prompt):
    Exam.objects.update(locked_at=timezone.now())
    response = client_of(teacher).post(url("teacher:edit_prompt", prompt), {"question": "長い問い", "ticket": "1"})
    assert (response.status_code, response.context["text"]) == (423, "長い問い")


def test_an_invitation_link_outlasts_a_reload_but_not_the_login(client_of, admin):
    client = client_of(admin)
    address = client.post(url("admin:accounts"), {"role": "rater"}).url
    assert len({re.search(r"/welcome/[^/]+/", client.get(address).text)[0] for _ in range(2)}) == 1
    assert Invitation.objects.count() == 1
    assert "/welcome/" not in client_of(admin).get(address).text


@pytest.mark.parametrize("wrong", [{"question": "\u3000"}, {"points": "1e308"}])
def test_a_prompt_needs_a_question_and_sensible_points(client_of, teacher, exam, wrong):
    sent = {"question": "問い", "set_aside_length": 5} | wrong
    assert client_of(teacher).post(url("teacher:add_prompt", exam), sent).context["form"].errors.keys() == wrong.keys()


def test_unticking_the_last_box_ticks_nothing(client_of, admin, exam, essays):
    client = client_of(admin)
    assert not client.get(url("admin:exports"), {"exam": ""}).context["chosen"]
    assert not client.get(url("teacher:sheets", exam), {"prompt": ""}).context["sheets"]


def test_a_locked_exam_stays_on_a_raters_home(client_of, raters, exam, essays):
    Exam.objects.update(locked_at=timezone.now())
    page = client_of(raters[0]).get("/").text
    assert exam.title in page
    assert url("rater:start", essays[0].prompt) not in page


@pytest.mark.browser
class TestInBrowser:
    @pytest.fixture
    def page(self, page_of, teacher):
        page = page_of(teacher, locale="en-GB")
        page.goto(url("teacher:new_exam"))
        page.fill("[name=title]", "入試")
        return page

    def test_a_double_click_makes_one_exam(self, page):
        page.locator("main button.primary").dblclick(delay=30)
        expect(page).to_have_url(re.compile(r"/exams/\d+/$"))
        assert Exam.objects.count() == 1

    def test_a_form_stays_on_the_page_until_the_connection_is_back(self, page):
        page.context.set_offline(True)
        page.click("main button.primary")
        expect(page.get_by_text("There is no connection")).to_be_visible()
        page.context.set_offline(False)
        expect(page.get_by_text("The connection is back")).to_be_visible()
        page.click("main button.primary")
        expect(page.locator("h1")).to_contain_text("入試")

    def test_logging_in_again_in_another_tab_spoils_no_form(self, page):
        second, third = page.context.new_page(), page.context.new_page()
        third.goto("/")
        second.goto("/")
        second.get_by_role("button", name="Log out").click()
        expect(second).to_have_url(re.compile("/login/"))
        page.click("main button.primary")
        expect(page.get_by_text("Your login has ended")).to_be_visible()
        second.fill("[name=username]", "teacher")
        second.fill("[name=password]", PASSWORD)
        with second.expect_navigation():
            second.keyboard.press("Enter")
        page.click("main button.primary")
        expect(page.locator("h1")).to_contain_text("入試")
        third.get_by_role("button", name="Log out").click()
        expect(third).to_have_url(re.compile("/login/$"))

    def test_a_trial_that_cannot_be_sent_leaves_no_old_score_and_a_waiting_one_resumes(self, page, prompt):
        page.goto(url("teacher:prompt", prompt))
        page.fill("textarea", prompt.model_answers[0])
        page.get_by_role("button", name="Score it").click()
        expect(page.locator("#trial")).to_contain_text("Scoring")
        page.context.set_offline(True)
        expect(page.get_by_text("There is no connection")).to_be_visible()
        run_jobs()
        page.context.set_offline(False)
        expect(page.locator("#trial .figures")).to_be_visible()
        page.context.set_offline(True)
        page.get_by_role("button", name="Score it").click()
        expect(page.locator("#trial")).to_be_empty()
