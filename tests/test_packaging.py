"""The wheel works on its own, away from the checkout."""

import ast
import os
import subprocess
import sys
from importlib.metadata import distributions, packages_distributions
from urllib.request import urlopen

import pytest
from django.conf import settings
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.programs import require_program
from tests.services import free_port

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a clone would hold if everything here were committed, so without the files that git ignores."""
    git, folder = require_program("git"), tmp_path_factory.mktemp("repository")
    subprocess.run([git, "init", "-q", folder], check=True)
    here = [git, "--git-dir", folder / ".git", "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@test"]
    subprocess.run([*here, "add", "--", ".", ":!tests", ":!docs"], cwd=settings.ASSETS, check=True)
    subprocess.run([*here, "commit", "-qm", "All", "--no-gpg-sign"], cwd=settings.ASSETS, check=True)
    return folder


@pytest.fixture(scope="module")
def installed(repository, tmp_path_factory):
    """Where pip has put the wheel that it builds from a git URL."""
    target = tmp_path_factory.mktemp("site-packages")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", target]
    subprocess.run([*pip, f"git+{repository.as_uri()}"], check=True, capture_output=True)
    return target


def test_it_holds_every_file_of_the_packages(installed):
    """The judge's adapters, weights, word lists, templates, scripts and the compiled Japanese among them."""
    places = {"essaygrader": ".", "scoring": ".", "templates": "essaygrader", "static": "essaygrader"}
    files = {
        path: installed / place / path.relative_to(settings.ASSETS)
        for folder, place in places.items()
        for path in (settings.ASSETS / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert {".safetensors", ".mo", ".html"} <= {path.suffix for path in files}
    assert [path for path, copy in files.items() if not copy.exists() or copy.read_bytes() != path.read_bytes()] == []


def test_it_declares_every_library_that_it_imports(installed):
    """The tests' own libraries are installed beside it here, and would hide a gap."""
    [about] = distributions(path=[str(installed)])
    declared = {canonicalize_name(Requirement(each).name) for each in about.requires}
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else alias.name).partition(".")[0]
        for path in installed.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)
        for alias in node.names
    } - {*sys.stdlib_module_names, "essaygrader", "scoring"}
    providers = packages_distributions()
    assert {
        name for name in imported if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    } == set()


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
