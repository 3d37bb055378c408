#!/usr/bin/env python3
"""Set up .venv if need be, then run essaygrader in it.

python run.py             serve the site
python run.py test        run every check; further arguments go to pytest
python run.py COMMAND     any other command (see --help)
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(requirements: Path) -> None:
    """Install these requirements, unless they are as they were last time."""
    stamp = VENV / f"{requirements.stem}.installed"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing {requirements.name} into .venv. The first time, this takes a few minutes.", file=sys.stderr)
    if not any(VENV.glob("*.installed")):
        venv.create(VENV, with_pip=True)
    # Standard output is kept for the command's own data.
    if subprocess.call([PYTHON, "-m", "pip", "install", "-r", str(requirements)], stdout=sys.stderr):
        sys.exit("The installation failed, for the reason above. Run this again to go on from there.")
    stamp.write_text(digest)


def check(pytest_arguments: list[str]) -> int:
    install(ROOT / "requirements-dev.txt")
    lint_imports = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    checks = [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"], ["-c", lint_imports]]
    if pytest_arguments:
        checks.append(["-m", "pytest", *pytest_arguments])
    else:
        pytest = ["-m", "pytest", "--numprocesses", "2", "--dist", "loadfile"]
        checks += [pytest, [*pytest, "--database", "postgresql", "-m", "not models"]]
    return next((status for each in checks if (status := subprocess.call([PYTHON, *each], cwd=ROOT))), 0)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is the one that an older Python may run)
        sys.exit("essaygrader needs Python 3.11 or newer.")
    install(ROOT / "requirements.txt")
    if arguments[:1] == ["test"]:
        return check(arguments[1:])
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [PYTHON, "-m", "essaygrader", *(arguments or ["serve"])]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that signals reach the server itself.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
