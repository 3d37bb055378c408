from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from benchmarks.crawl import crawl
from essaygrader.accounts.models import Role, User
from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Member
from essaygrader.intake.models import Upload
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.lifecycle import lock_exam
from tests.factories import PASSWORD, make_user, rate
from tests.marking.helpers import url


@pytest.fixture
def invite(client_of, teacher, exam):
    def make_link(role):
        page = client_of(teacher).post(url("teacher:team", exam), {"role": role}, follow=True)
        return urlsplit(page.context["links"][0][1]).path

    return make_link


@pytest.fixture
def join(invite):
    def as_new_account(role):
        client = Client(headers={"Accept-Language": "en"})
        client.post(invite(role), {"username": role, "password1": PASSWORD, "password2": PASSWORD})
        return client

    return as_new_account


def roles(exam):
    return dict(exam.member_set.values_list("user__username", "role"))


def member(exam, username):
    return exam.member_set.get(user__username=username)


def test_a_co_teacher_does_everything_but_delete_or_take_the_exam(join, exam):
    client = join("co_teacher")
    assert client.get(url("teacher:rubric", exam)).status_code == 200
    assert client.get(url("teacher:delete_exam", exam)).status_code == 404
    assert client.post(url("teacher:hand_over", exam, member(exam, "co_teacher"))).status_code == 404
    for sent in ({"remove": ""}, {"role": "observer"}):
        client.post(url("teacher:change_member", exam, member(exam, "teacher")), sent)
    client.post(url("teacher:change_member", exam, member(exam, "co_teacher")), {"role": "owner"})
    assert roles(exam) == {"teacher": "owner", "co_teacher": "co_teacher"}


def test_ownership_is_handed_over_and_the_former_owner_can_then_leave(join, client_of, teacher, exam):
    join("co_teacher")
    client = client_of(teacher)
    client.post(url("teacher:hand_over", exam, member(exam, "co_teacher")))
    assert roles(exam) == {"teacher": "co_teacher", "co_teacher": "owner"}
    assert client.post(url("teacher:change_member", exam, member(exam, "teacher")), {"remove": ""}).url == "/"
    assert roles(exam) == {"co_teacher": "owner"}


@pytest.mark.parametrize("change", [{"role": "teacher"}, {"role": "rater", "is_active": "on"}])
@pytest.mark.parametrize("heir", ["outsider", "admin"])
def test_a_leavers_exam_passes_to_a_co_teacher_or_else_the_admin(
    client_of, admin, teacher, outsider, exam, change, heir
):
    if heir == "outsider":
        add_member(exam, outsider, Member.Role.CO_TEACHER)
    client_of(admin).post(url("admin:account", teacher), change)
    assert [name for name, role in roles(exam).items() if role == "owner"] == [heir]


def test_a_link_takes_no_role_away(invite, client_of, teacher, exam):
    client_of(teacher).post(invite("observer"))
    assert roles(exam) == {"teacher": "owner"}


def test_an_assistant_imports_proofreads_and_marks_and_finds_no_dead_link(join, client_of, exam, teacher, essays):
    client = join("assistant")
    assert exam.raters.filter(user__username="assistant").exists()
    sent = {"code": "S0001", "name": essays[0].student.name, "text": "直した本文。", "revision": essays[0].version}
    assert "直した本文。" in client.post(url("teacher:edit_essay", essays[0]), sent, follow=True).text
    file = SimpleUploadedFile("a.csv", "学籍番号,理解力\nS0001,5".encode())
    client.post(url("teacher:upload", exam) + "?kind=scores", {"files": file})
    assert not Upload.objects.filter(kind=Upload.Kind.SCORES)
    assert {page.name: page.status for page in crawl(client) if page.status >= 400} == {}

    client_of(teacher).post(
        url("teacher:change_member", exam, member(exam, "assistant")), {"remove": "", "consent": "any"}
    )
    assert (roles(exam), exam.raters.count()) == ({"teacher": "owner"}, 2)


def test_an_observer_joins_a_locked_exam_and_reads_only_final_results(join, exam, teacher, raters, essays):
    for essay, scores in zip(essays, [(4, 4), (1, 5)], strict=False):
        for rater, score in zip(raters, scores, strict=True):
            rate(essay, rater, score, "内々のメモ")
    lock_exam(exam, teacher)
    client = join("observer")
    [section] = client.get(url("teacher:ranking", exam)).context["sections"]
    assert [(place.total, by_seat) for place, *_cells, by_seat in section["rows"][:2]] == [
        (16, ["16", "16"]),
        (None, ["–", "–"]),
    ]
    assert {page.name: page.status for page in crawl(client) if page.status >= 400} == {}
    assert User.objects.get(username="observer").role == Role.RATER


def test_a_co_teacher_who_marks_is_blind_in_the_exported_history(client_of, exam, teacher, raters, essays):
    rate(essays[0], raters[0], 5, "内々のメモ")
    colleague = make_user("colleague", Role.TEACHER)
    add_member(exam, colleague, Member.Role.CO_TEACHER)
    add_rater(exam, colleague, teacher)
    history = url("teacher:history_download", exam, "csv")
    assert "内々のメモ" in client_of(teacher).get(history).text
    assert "内々のメモ" not in client_of(colleague).get(history).text
