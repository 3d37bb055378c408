from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from essaygrader.accounts.models import Role, User
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.models import RaterInvitation
from tests.factories import PASSWORD, make_exam, make_user
from tests.marking.helpers import consent, url

SIGN_UP = {"username": "newcomer", "name": "新任", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


def invite(client, exam, duties="mark"):
    return urlsplit(
        client.post(url("teacher:invite", exam), {"duties": duties}, follow=True).context["links"][0][1]
    ).path


def test_a_link_makes_a_new_person_a_rater_once(client, exam, essays):
    link = invite(client, exam)
    assert Client().post(link, {**SIGN_UP, "password2": "typo"}).status_code == 200
    assert Client().post(link, SIGN_UP).status_code == 302
    newcomer = User.objects.get(username="newcomer")
    assert (newcomer.role, newcomer.assignments.count()) == (Role.RATER, 4)
    assert Client().get(link).status_code == 404


def test_a_link_works_for_an_existing_account_but_not_by_being_opened(client, client_of, exam, essays, outsider):
    link = invite(client, exam, "settle")
    assert "Join as outsider" in client_of(outsider).get(link).text
    assert not exam.raters.filter(user=outsider)
    client_of(outsider).post(link)
    assert exam.raters.get(user=outsider).duties == "settle"
    assert not outsider.assignments.exists()


def test_links_expire_can_be_cancelled_and_wait_while_the_exam_is_locked(client, exam, teacher):
    expired = invite(client, exam)
    RaterInvitation.objects.update(expires_at=timezone.now())
    assert Client().post(expired, SIGN_UP).status_code == 404
    link = invite(client, exam)
    lock_exam(exam, teacher)
    assert Client().post(link, SIGN_UP).status_code == 423
    assert not User.objects.filter(username="newcomer")
    client.post(url("teacher:cancel_invitations", exam))
    assert Client().get(link).status_code == 404


def test_the_page_says_when_there_are_too_few_raters(client, teacher):
    exam = make_exam(teacher)
    assert "2 more raters are needed" in client.get(url("teacher:raters", exam)).text
    assert "1 more rater is needed." in client.post(url("teacher:mark_too", exam), follow=True).text


def test_only_people_from_the_teachers_own_exams_can_be_added(client, exam, teacher, raters, outsider):
    stranger, demo_rater = make_user("stranger"), make_user("demo-rater")
    make_exam(outsider, [stranger])
    make_exam(teacher, [demo_rater], is_demo=True)
    new = make_exam(teacher)
    for user in (stranger, demo_rater, raters[0]):
        client.post(url("teacher:add_colleague", new), {"user": user.pk, "duties": "both"})
    assert [(rater.user, rater.duties) for rater in new.raters.all()] == [(raters[0], "both")]


def test_duties_can_be_changed_and_a_rater_removed(client, exam, essays, raters):
    client.post(url("teacher:change_duties", exam, raters[0]), {"duties": "settle"})
    assert not raters[0].assignments.exists()
    consent(client, client.post(url("teacher:remove_rater", exam, raters[0])))
    assert [rater.user for rater in exam.raters.all()] == raters[1:]


def test_reassigning_says_what_happened(client, exam, essays, raters):
    same = client.post(url("teacher:reassign", exam), {"giver": raters[0].pk, "taker": raters[0].pk})
    assert "Choose two different raters." in same.text
    both = client.post(url("teacher:reassign", exam), {"giver": raters[0].pk, "taker": raters[1].pk}, follow=True)
    assert "stay with rater-1" in both.text


def test_a_link_stops_working_once_its_maker_is_no_teacher(client_of, exam, teacher, outsider):
    link = url("rater:join", RaterInvitation.issue(exam=exam, inviter=teacher))
    assert client_of(outsider).get(link).status_code == 200
    teacher.role = Role.RATER
    teacher.save()
    assert client_of(outsider).post(link).status_code == 404
