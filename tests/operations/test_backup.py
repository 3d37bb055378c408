import gzip
import io
import json
import random
import threading

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from essaygrader.accounts.changes import issue_password_reset
from essaygrader.accounts.invitations import invite_first_admin
from essaygrader.accounts.models import Invitation, OneTimeLink, PasswordReset, User
from essaygrader.exams.essays import delete_essay
from essaygrader.exams.models import Essay, Prompt
from essaygrader.marking.models import MarkRevision
from essaygrader.operations.backup import may_replace, save_backup, write_backup
from essaygrader.operations.restore import restore_backup
from essaygrader.operations.tables import Schema, one_moment
from scoring import InputError
from tests.factories import ANSWERS, add_essays, rate, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD = '　𠮷野家の●。\n"引用"\\n\u2028\x85\t[1]'


def contents():
    tables = Schema.of_database().tables
    return {table: list(model._base_manager.order_by("pk").values()) for table, model in tables.items()}


def take_backup():
    file = io.BytesIO()
    write_backup(file)
    return file.getvalue()


def empty_the_installation():
    call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def marked(prompt, raters):
    Prompt.objects.update(method="wdmidf")
    prompt.refresh_from_db()
    essays = add_essays(prompt, [AWKWARD, ANSWERS[0]["text"], ANSWERS[1]["text"]])
    for rater in raters:
        rate(essays[0], rater, [1, 2, 3, 4], comment=AWKWARD)
    run_jobs()
    return essays


def test_the_admins_download_restores_every_row_as_it_was(marked, admin, client_of):
    download = client_of(admin).get(reverse("admin:backup"))
    before, backup = contents(), download.getvalue()
    assert download["Content-Disposition"].startswith("attachment")
    assert all(before[table] for table in ("exams_exam_teachers", "marking_rating", "autoscore_scoresheet"))
    empty_the_installation()
    restore_backup(io.BytesIO(backup))
    assert contents() == before


def test_every_table_is_backed_up_but_those_about_the_moment():
    models = apps.get_models()
    ours = {model._meta.db_table: model for model in models if model.__module__.startswith("essaygrader.")}
    left_out = {model for table, model in ours.items() if table not in Schema.of_database().tables}
    assert {model.__name__ for model in left_out if not issubclass(model, OneTimeLink)} == {
        "Backup",
        "Submission",
        "Upload",
        "Worker",
    }


def test_no_link_or_login_works_after_a_restore(admin, teacher, client_of):
    session = client_of(admin).session.session_key
    Invitation.issue(role="admin")
    issue_password_reset(teacher, admin)
    backup = take_backup()
    empty_the_installation()
    invite_first_admin()
    restore_backup(io.BytesIO(backup))
    assert session.encode() not in gzip.decompress(backup)
    assert not Invitation.objects.exists() and not PasswordReset.objects.exists()


def test_a_deleted_essays_id_is_not_given_again(marked, teacher):
    highest = max(marked, key=lambda essay: essay.pk)
    deleted_id = highest.pk
    delete_essay(highest, teacher)
    backup = take_backup()
    empty_the_installation()
    restore_backup(io.BytesIO(backup))
    add_essays(Prompt.objects.get(), 3)
    assert Essay.objects.latest("pk").pk > deleted_id


def test_restore_never_overwrites(marked):
    before = contents()
    with pytest.raises(InputError, match="already holds data"):
        restore_backup(io.BytesIO(take_backup()))
    assert contents() == before


def damaged_copies(backup):
    chance = random.Random(0)
    yield from (b"", b"student_id,answer\n", gzip.compress(b"[]\n"), backup[:-1], backup[: len(backup) // 2])
    for place in [*chance.sample(range(20, len(backup)), 4), len(backup) - 6]:
        yield backup[:place] + bytes([backup[place] ^ 0xFF]) + backup[place + 1 :]
    lines = gzip.decompress(backup).splitlines(keepends=True)
    yield gzip.compress(b"".join(lines[:-1]))
    yield gzip.compress(b"".join(lines), compresslevel=0).replace(b"0001_initial", b"0001_initiaX", 1)
    for place in chance.sample(range(len(lines)), 4):
        yield gzip.compress(b"".join(lines[:place] + lines[place + 1 :]))


def test_a_damaged_file_changes_nothing(marked):
    backup = take_backup()
    empty_the_installation()
    for copy in damaged_copies(backup):
        with pytest.raises(InputError, match="damaged"):
            restore_backup(io.BytesIO(copy))
        assert not User.objects.exists() and not Essay.objects.exists()
    restore_backup(io.BytesIO(backup))
    assert Essay.objects.count() == len(marked)


def test_a_newer_versions_backup_is_refused_by_name():
    first, *rest = gzip.decompress(take_backup()).splitlines(keepends=True)
    header = json.loads(first) | {"version": "9.9", "migrations": ["exams.0009_later"]}
    with pytest.raises(InputError, match=r"essaygrader 9\.9"):
        restore_backup(io.BytesIO(gzip.compress(json.dumps(header).encode() + b"\n" + b"".join(rest))))


def test_a_backup_sees_one_moment_and_holds_no_rater_up(marked, raters):
    def mark():
        rate(marked[1], raters[0], 3)
        connection.close()

    with one_moment():
        before = MarkRevision.objects.count()
        rater = threading.Thread(target=mark)
        rater.start()
        rater.join()
        assert len(list(MarkRevision.objects.iterator())) == before
    assert MarkRevision.objects.count() == before + 1


def test_only_an_earlier_backup_is_replaced(tmp_path):
    path = tmp_path / "file"
    assert may_replace(path)
    path.write_text("student_id,answer\n")
    assert not may_replace(path)
    save_backup(path)
    assert may_replace(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.stat().st_mode & 0o077 == 0
