"""The wheel works on its own, away from the checkout."""

import os
import subprocess
import sys
from urllib.request import urlopen

import pytest
from django.conf import settings

from tests.services import free_port

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """How to run the command that installing the wheel gives."""
    target = tmp_path_factory.mktemp("site-packages")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, settings.ASSETS]
    subprocess.run(pip, check=True, capture_output=True)
    return target


def start(installed, folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(installed), "ESSAYGRADER_DATA": str(folder)}
    environment.pop("DJANGO_SETTINGS_MODULE")
    environment.pop("DATABASE_URL", None)
    command = [installed / "bin/essaygrader", *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8")


def test_it_serves_pages_with_their_styles_and_translations(installed, tmp_path):
    port = free_port()
    with start(installed, tmp_path, "serve", "--port", str(port)) as server:
        try:
            link = server.stdout.readline()
            assert "アカウントの作成" in urlopen(link).read().decode()
            assert b"--accent" in urlopen(f"http://127.0.0.1:{port}/static/css/base.css").read()
        finally:
            server.terminate()


def test_it_scores_a_file_and_loads_the_demo(installed, tmp_path):
    (tmp_path / "model.txt").write_text("都市の気温が郊外より高くなる。", encoding="utf-8")
    (tmp_path / "class.csv").write_text("学籍番号,答案\n1,都市の気温が郊外より高くなる。\n", encoding="utf-8")
    scores, _ = start(installed, tmp_path, "score", "class.csv", "--model-answer", "model.txt").communicate()
    assert scores.splitlines()[1].split(",")[3] == "5"
    assert "demo-rater-2" in start(installed, tmp_path, "demo").communicate()[0]
