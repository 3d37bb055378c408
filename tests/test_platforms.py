"""Every requirement installs without a compiler, wherever run.py agrees to install. This asks the package index."""

import os
import subprocess
import sys
from importlib.metadata import distribution

import pytest

import run

pytestmark = pytest.mark.processes

# uv's name for each, and run.py's.
SYSTEMS = {
    "x86_64-pc-windows-msvc": "win-amd64",
    "aarch64-apple-darwin": "macosx-arm64",
    f"x86_64-manylinux_{run.OLDEST_GLIBC.replace('.', '_')}": "linux-x86_64",
    f"aarch64-manylinux_{run.OLDEST_GLIBC.replace('.', '_')}": "linux-aarch64",
}


def resolve(system, python):
    """Only the wheels' metadata is fetched. The dictionaries are left out, as each would be downloaded whole."""
    lines = (run.ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    wanted = "\n".join(line for line in lines if not line.startswith(run.DICTIONARIES))
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--python-version", python, "--python-platform", system]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": run.OLDEST_MACOS[python], "UV_PYTHON_DOWNLOADS": "never"}
    return subprocess.run(command, input=wanted, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("python", run.PYTHONS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_requirement_has_a_wheel(system, python):
    oldest = run.OLDEST_MACOS[python] if "apple" in system else run.OLDEST_GLIBC
    assert run.obstacle(run.Computer(python, SYSTEMS[system], oldest)) is None
    resolved = resolve(system, python)
    assert resolved.returncode == 0, resolved.stderr


@pytest.mark.parametrize("name", run.DICTIONARIES)
def test_the_dictionaries_build_to_pure_python_and_need_nothing_else(name):
    installed = distribution(name)
    assert "Tag: py3-none-any" in installed.read_text("WHEEL")
    assert not installed.requires


@pytest.mark.parametrize(
    ("system", "build"), [("x86_64-apple-darwin", "macosx-x86_64"), ("aarch64-pc-windows-msvc", "win-arm64")]
)
def test_a_computer_is_turned_away_only_for_want_of_wheels(system, build):
    assert run.obstacle(run.Computer("3.13", build, "15.0"))
    assert "No solution found" in resolve(system, "3.13").stderr


def test_the_readme_names_these_pythons():
    assert f"Python {run.PYTHONS[0]} to {run.PYTHONS[-1]}" in (run.ROOT / "README.md").read_text(encoding="utf-8")
