from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.urls import reverse

from essaygrader.accounts.changes import set_password
from tests.factories import PASSWORD

SCHOOL, HOME = "192.0.2.1", "192.0.2.2"


def log_in(username, password=PASSWORD, address=SCHOOL, **headers):
    form = {"username": username, "password": password}
    return Client().post(reverse("login"), form, REMOTE_ADDR=address, headers=headers)


@pytest.fixture
def locked_out(teacher):
    assert [log_in("teacher", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    return teacher


def test_even_the_right_password_must_wait(locked_out):
    assert "ログインの失敗が続いています" in log_in("teacher").text
    assert "Too many failed logins" in log_in("teacher", accept_language="en").text
    assert log_in("ｔｅａｃｈｅｒ").status_code == 429
    assert log_in("teacher", x_forwarded_for=HOME).status_code == 429


def test_others_at_the_same_address_get_in_and_so_does_the_owner_elsewhere(locked_out, outsider):
    assert log_in("outsider").status_code == 302
    assert log_in("teacher", address=HOME).status_code == 302


def test_it_ends_after_a_quarter_of_an_hour(locked_out):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in("teacher").status_code == 302


def test_a_new_password_ends_it(locked_out):
    set_password(locked_out, "purple-kettle-moon")
    assert log_in("teacher", "purple-kettle-moon").status_code == 302


@pytest.mark.parametrize("username", ["", "a\0b", "長" * 400])
def test_an_impossible_username_is_just_refused(db, username):
    assert log_in(username).context["form"].errors
