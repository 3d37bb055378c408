import sys

import pytest

from essaygrader.operations.desktop import is_at_desktop
from tests.installation.scenes import set_exam
from tests.installation.site import Visitor


@pytest.mark.parametrize(
    ("system", "variables", "is_terminal", "expected"),
    [
        ("win32", [], True, True),
        ("darwin", ["SSH_CONNECTION"], True, False),
        ("linux", ["WAYLAND_DISPLAY"], True, True),
        ("linux", ["DISPLAY"], False, False),
        ("linux", [], True, False),
    ],
)
def test_a_browser_opens_only_for_a_person_at_the_screen(monkeypatch, system, variables, is_terminal, expected):
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", dict.fromkeys(variables, "set"))
        patch.setattr(sys, "platform", system)
        patch.setattr(sys.stderr, "isatty", lambda: is_terminal)
        found = is_at_desktop()
    assert found == expected


@pytest.mark.processes
def test_starting_again_opens_the_site_that_is_running(new_site, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}')
    browser.chmod(0o755)
    opened.touch()
    site = new_site("sqlite", BROWSER=str(browser))
    site.start("serve", "--port", str(site.port), "--browser")
    site.wait_until(opened.read_text)

    assert site.run("serve", "--port", site.port, "--browser").returncode == 0
    _, link = opened.read_text().split()
    assert link.startswith(f"http://127.0.0.1:{site.port}/welcome/")
    assert Visitor(site).get(link.partition(str(site.port))[2]).status == 200


@pytest.mark.processes
def test_the_server_makes_a_daily_backup_that_restores(laptop, new_site):
    set_exam()
    laptop.serve()
    [saved] = laptop.wait_until(lambda: list(laptop.data.glob("backups/daily-*.backup")))
    assert b"exams: 1" in new_site("sqlite").run("restore", saved).stderr
