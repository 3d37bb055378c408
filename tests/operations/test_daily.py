import errno
import gzip
from datetime import date, timedelta

import pytest
from django.urls import reverse

from essaygrader.operations import backup, daily
from essaygrader.operations.backup import backup_name, backups_folder
from essaygrader.operations.daily import back_up_daily, daily_backups

MONDAY = date(2027, 1, 4)


@pytest.fixture(autouse=True)
def _own_data_folder(settings, tmp_path):
    settings.DATA, settings.DAILY_BACKUPS = tmp_path, 3


@pytest.fixture
def run_on(monkeypatch):
    """Run on each of these days after Monday, and say which days' backups there are then."""

    def run(*days):
        for day in days:
            monkeypatch.setattr(daily.timezone, "localdate", lambda day=day: MONDAY + timedelta(day))
            back_up_daily()
        return [(day - MONDAY).days for day in daily_backups()]

    return run


def test_one_is_made_a_day(essays, run_on):
    assert run_on(0) == [0]
    path = daily_backups()[MONDAY]
    assert essays[0].text in gzip.decompress(path.read_bytes()).decode()
    first = path.stat().st_ino
    assert (run_on(0), path.stat().st_ino) == ([0], first)


def test_the_last_few_are_kept_however_old_and_others_for_ever(teacher, run_on):
    backups_folder().mkdir()
    others = [backups_folder() / name for name in (backup_name(), "daily-2020-01-01 copy.backup", "daily-mine.backup")]
    for path in others:
        path.touch()
    assert run_on(0, 1, 2, 3, 200) == [2, 3, 200]
    assert all(path.exists() for path in others)


def test_a_clock_that_was_ahead_does_not_cost_todays(teacher, run_on):
    assert run_on(900, 901, 902, 0) == [0, 901, 902]


def test_an_empty_database_pushes_none_out(teacher, run_on):
    run_on(0)
    teacher.delete()
    assert run_on(1, 2, 3) == [0]


def test_it_can_be_turned_off(teacher, run_on, settings):
    settings.DAILY_BACKUPS = 0
    assert run_on(0) == []


def test_it_leaves_the_last_room_on_the_disk_to_marking(teacher, run_on, monkeypatch):
    monkeypatch.setattr(daily, "free_bytes", lambda: 100 * 2**20)
    assert run_on(0) == []


def test_a_failure_drops_nothing_and_what_a_kill_left_is_cleared(teacher, run_on, monkeypatch):
    run_on(0, 1, 2)
    (backups_folder() / ".unfinished-daily-2027-01-07.bac-x").mkdir()

    def fail(file):
        raise OSError(errno.EIO, "The disk failed")

    monkeypatch.setattr(backup, "write_backup", fail)
    with pytest.raises(OSError, match="disk failed"):
        run_on(3)
    assert (run_on(), len(list(backups_folder().iterdir()))) == ([0, 1, 2], 3)


def test_pages_say_that_they_exist_and_still_ask_for_a_download(exam, admin, client_of, run_on):
    run_on(0)
    status = client_of(admin).get(reverse("admin:status")).text
    assert "The latest is from 2027-01-04." in status
    assert "No backup has been made by hand yet." in status
    assert "still hold all of it" in client_of(admin).get(reverse("teacher:delete_exam", args=[exam.pk])).text
