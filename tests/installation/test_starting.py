import gzip
import json
import re
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F
from django.urls import reverse

from essaygrader.accounts.models import Role
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.autoscore.scores import is_outdated
from essaygrader.operations.models import Backup
from tests.factories import PASSWORD, make_user
from tests.installation.scenes import TEXTS, set_class, set_exam, start_everything
from tests.installation.site import CHECKOUT, Visitor
from tests.operations.test_released import RELEASE
from tests.services import free_port

pytestmark = pytest.mark.processes

HOST = "essays.example.ac.jp"
PRODUCTION = {
    "ESSAYGRADER_PRODUCTION": "1",
    "ESSAYGRADER_SECRET_KEY": secrets.token_urlsafe(50),
    "ESSAYGRADER_HOSTS": HOST,
}


def typed_twice(password):
    return f"{password}\n{password}\n".encode()


def assert_refused(result, words):
    [message] = result.stderr.decode().splitlines()
    assert (result.returncode, result.stdout) == (2, b"")
    assert words in message


def test_a_first_start_is_healthy_and_private(new_site):
    site = new_site("sqlite")
    site.data.mkdir(mode=0o755)
    site.serve(module="essaygrader")
    site.wait_until(lambda: site.health() == 200)
    link = site.wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+(/welcome/\S+)", site.log))[1]
    assert Visitor(site).get(link).status == 200
    assert [path for path in [site.data, *site.data.rglob("*")] if path.stat().st_mode & 0o077] == []
    assert_refused(site.run("serve", "--port", site.port), "Choose another --port")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_processes_that_start_together_migrate_once(new_site, database):
    site = new_site(database)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: site.run("backup", "-"), range(3)))
    assert [(result.returncode, result.stderr[:10]) for result in results] == [(0, b"Backed up.")] * 3


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({**PRODUCTION, "ESSAYGRADER_SECRET_KEY": ""}, "ESSAYGRADER_SECRET_KEY"),
        ({**PRODUCTION, "ESSAYGRADER_SECRET_KEY": "changeme"}, "at least 50"),
        ({**PRODUCTION, "ESSAYGRADER_HOSTS": ""}, "ESSAYGRADER_HOSTS"),
        ({"DATABASE_URL": "postgresql://someone:hunter2@127.0.0.1:{port}/essays"}, "database cannot be opened"),
        ({"DATABASE_URL": "mysql://someone:hunter2@127.0.0.1:{port}/essays"}, "DATABASE_URL"),
        ({"REDIS_URL": "127.0.0.1:{port}"}, "REDIS_URL"),
        ({"ESSAYGRADER_TIME_ZONE": "Asia/Atlantis"}, "Atlantis"),
    ],
)
def test_a_bad_setting_is_one_plain_message(new_site, environment, words):
    site = new_site("sqlite", **{name: value.format(port=free_port()) for name, value in environment.items()})
    result = site.run("serve", "--port", site.port)
    assert_refused(result, words)
    assert b"hunter2" not in result.stderr


def test_production_passes_the_deployment_checks(new_site):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    result = subprocess.run(
        command, cwd=CHECKOUT, env=new_site("sqlite", **PRODUCTION).environment, capture_output=True
    )
    assert b"no issues (0 silenced)" in result.stdout, result.stderr


def test_behind_the_proxy_each_visitor_is_throttled_by_their_own_address(new_site):
    site = new_site("sqlite", **PRODUCTION)
    site.serve(module="essaygrader")
    site.wait_until(lambda: "create-admin" in site.log)
    assert "/welcome/" not in site.log
    assert site.run("create-admin", "head", input=typed_twice(PASSWORD)).returncode == 0

    def log_in(password, address):
        headers = {"Host": HOST, "Origin": f"https://{HOST}", "X-Forwarded-Proto": "https", "X-Forwarded-For": address}
        return Visitor(site, headers=headers).post("/login/", {"username": "head", "password": password})

    assert Visitor(site).get("/login/").headers["Location"].startswith("https://")
    assert [log_in("wrong", "192.0.2.1").status for _ in range(5)][-1] == 429
    assert log_in(PASSWORD, "192.0.2.9, 192.0.2.1").status == 429
    welcomed = log_in(PASSWORD, "192.0.2.2")
    assert welcomed.status == 302
    assert "Secure" in welcomed.headers["Set-Cookie"] and "max-age" in welcomed.headers["Strict-Transport-Security"]


def test_a_forgotten_password_is_reset_from_the_command_line(laptop):
    make_user("head", Role.ADMIN)
    assert_refused(laptop.run("reset-password", "haed"), "The admins are: head")
    weak = laptop.run("reset-password", "head", input=typed_twice("1234"))
    assert weak.returncode == 2 and b"too short" in weak.stderr
    assert laptop.run("reset-password", "head", input=typed_twice("purple-kettle-moon")).returncode == 0
    laptop.serve()
    login = Visitor(laptop).post(reverse("login"), {"username": "head", "password": "purple-kettle-moon"})
    assert login.status == 302


def lines_of(backup):
    return [json.loads(line) for line in gzip.decompress(backup).splitlines()]


def test_an_upgrade_is_preceded_by_a_backup_of_the_old_tables(laptop):
    set_class(set_exam(), "wdmidf", TEXTS[:3])
    call_command("migrate", "autoscore", "zero", verbosity=0)
    assert laptop.run("backup", "-").returncode == 0

    [saved] = (laptop.data / "backups").iterdir()
    header, *lines = lines_of(saved.read_bytes())
    assert "autoscore.0001_initial" not in header["migrations"]
    assert any(TEXTS[0] in line for line in lines)
    assert Backup.objects.earliest("made_at").occasion == Backup.Occasion.UPGRADE


def test_an_older_version_leaves_a_newer_database_alone(laptop):
    MigrationRecorder(connection).record_applied("exams", "9999_from_a_later_version")
    assert_refused(laptop.run("backup", "-"), "newer essaygrader")


def test_the_demo_moves_from_a_laptop_to_a_server_and_back(new_site, tmp_path):
    laptop, server, another_laptop = new_site("sqlite"), new_site("postgresql"), new_site("sqlite")
    file = tmp_path / "demo.backup"
    laptop.run("demo")
    laptop.run("backup", file)
    assert b"essays: 450" in server.run("restore", file).stderr
    assert_refused(server.run("restore", file), "already holds data")
    another_laptop.run("restore", "-", input=server.run("backup", "-").stdout)
    assert lines_of(another_laptop.run("backup", "-").stdout)[1:] == lines_of(file.read_bytes())[1:]

    assert server.run("create-admin", "head", input=typed_twice(PASSWORD)).returncode == 0  # Ids go on.
    assert_refused(laptop.run("backup", laptop.data / "essaygrader.sqlite3"), "is not a backup")
    assert_refused(laptop.run("backup", tmp_path / "nowhere" / "file"), "cannot be written")


def test_an_older_backup_is_restored_into_a_running_site_and_scored_again(site):
    site.environment["ESSAYGRADER_BERT"] = "off"
    start_everything(site)
    site.wait_until(lambda: site.health() == 200)
    restored = site.run("restore", RELEASE / "exams.backup")
    assert b"essays: 55" in restored.stderr, restored.stderr
    shown = ScoreSheet.objects.filter(method=F("prompt__method"), prompt__exam__locked_at=None)
    assert shown.exists()
    site.wait_until(lambda: not any(is_outdated(sheet, sheet.prompt) for sheet in shown.all()))
    assert site.health() == 200
