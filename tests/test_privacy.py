import io
import logging

import pytest
from django.test import Client
from django.urls import reverse

from essaygrader.accounts.models import Invitation
from essaygrader.autoscore.inputs import Setup
from essaygrader.privacy import DiscreetFormatter, keep_to_owner, stored_secret
from tests.factories import run_jobs


@pytest.fixture
def log(monkeypatch):
    """What the installation's own handler writes."""
    [handler] = [each for each in logging.root.handlers if isinstance(each.formatter, DiscreetFormatter)]
    monkeypatch.setattr(handler, "stream", io.StringIO())
    return handler.stream


def test_a_failing_page_is_logged_without_its_token(db, log, monkeypatch):
    def fail(token):
        try:
            raise KeyError(token)
        except KeyError as error:
            raise RuntimeError(token) from error

    token = Invitation.issue(role="admin")
    monkeypatch.setattr(Invitation, "find", fail)
    assert Client(raise_request_exception=False).get(reverse("welcome", args=[token])).status_code == 500
    assert token not in log.getvalue()
    for clue in ("/welcome/<str:token>/", "KeyError", "RuntimeError", "in accept_invitation"):
        assert clue in log.getvalue()


def test_a_failing_job_is_logged_without_the_essay(essays, log, monkeypatch):
    monkeypatch.setattr(Setup, "measure", lambda setup, texts: float(texts[0]))
    run_jobs()
    assert "ValueError" in log.getvalue()
    assert log.getvalue().isascii()


def test_a_librarys_message_is_left_out(log):
    name = "山田"
    logging.getLogger("waitress").error("Exception while serving /?q=%s", name)
    assert "ERROR waitress" in log.getvalue()
    assert name not in log.getvalue()


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_the_data_folder_is_closed_unless_all_users_share_it(tmp_path, before, after):
    tmp_path.chmod(before)
    keep_to_owner(tmp_path)
    assert tmp_path.stat().st_mode & 0o7777 == after


def test_the_secret_is_made_once_and_kept_to_its_owner(tmp_path):
    assert stored_secret(tmp_path) == stored_secret(tmp_path) != ""
    assert (tmp_path / "secret").stat().st_mode & 0o777 == 0o600
