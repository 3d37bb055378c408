#!/usr/bin/env python3
"""Set up .venv if need be, then run essaygrader in it.

python run.py             serve the site
python run.py test        run every check; further arguments go to pytest
python run.py COMMAND     any other command (see --help)
"""

from __future__ import annotations  # An older Python must get as far as being told so.

import hashlib
import os
import platform
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent

# tests/test_platforms.py checks that every requirement installs on each of these without a compiler.
OLDEST_MACOS = {"3.11": "13.0", "3.12": "13.0", "3.13": "13.0", "3.14": "14.0"}
PYTHONS = tuple(OLDEST_MACOS)
OLDEST_GLIBC = "2.28"
DICTIONARIES = ("unidic-lite", "ipadic")  # They come only as source, but hold nothing to compile.
NO_COMPILER = ["--only-binary", ":all:", "--no-binary", ",".join(DICTIONARIES)]

CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# Windows allows a path 259 characters, and torch's longest takes 171 of them.
LONGEST_WINDOWS_VENV = 259 - len("/Lib/site-packages/") - 171


class Computer(NamedTuple):
    """As the running Python sees it."""

    python: str
    build: str
    """Such as win-amd64, macosx-arm64 or linux-x86_64."""
    system_version: str = ""
    """Of macOS, or on Linux of glibc."""
    is_standard: bool = True
    """CPython with 64 bits, and not its free-threaded build."""


def this_computer() -> Computer:
    if sys.platform == "darwin":
        build, version = f"macosx-{platform.machine()}", platform.mac_ver()[0]
    else:
        library, version = platform.libc_ver()
        build, version = sysconfig.get_platform(), version if library == "glibc" else ""
    is_cpython = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return Computer(".".join(platform.python_version_tuple()[:2]), build, version, is_cpython and sys.maxsize > 2**32)


def obstacle(computer: Computer) -> str | None:
    """Why the requirements cannot be installed here, and what to do instead, in English and Japanese."""
    if computer.python not in PYTHONS or not computer.is_standard:
        return (
            f"essaygrader needs the standard 64-bit Python, {PYTHONS[0]} to {PYTHONS[-1]}, which this Python "
            f"{computer.python} is not. Install 3.13 from https://www.python.org/downloads/ and start again with it.\n"
            "この Python では動きません。上のサイトから Python 3.13（64ビット版）を入れて、起動し直してください。"
        )
    if computer.build == "win-arm64":
        return (
            "PyTorch has no build for this Arm Python. Windows 11 on Arm also runs the x64 one: install Python 3.13 "
            "with “Windows installer (64-bit)” from https://www.python.org/downloads/ and start again with it.\n"
            "ARM64 版の Python では動きません。上のサイトの「Windows installer (64-bit)」で Python 3.13 を入れて、"
            "起動し直してください。"
        )
    if computer.build == "macosx-x86_64":
        return (
            "PyTorch has no build for an Intel Mac: use another computer, or Docker (docs/running.md). If this Mac "
            "has an Apple chip, install Python 3.13 from https://www.python.org/downloads/ and start again with it.\n"
            "Intel 版の Mac では動きません。別のコンピューターか Docker を使ってください。Apple チップの Mac なら、"
            "上のサイトから Python 3.13 を入れて、起動し直してください。"
        )
    if computer.build == "macosx-arm64":
        oldest = OLDEST_MACOS[computer.python]
        if is_at_least(computer.system_version, oldest):
            return None
        return (
            f"With Python {computer.python}, essaygrader needs macOS {oldest} or newer. Update macOS, or on macOS 13 "
            "use Python 3.13, and start again.\n"
            f"macOS {oldest} 以降が必要です。macOS をアップデートするか、macOS 13 なら Python 3.13 を入れてください。"
        )
    is_linux = computer.build in ("linux-x86_64", "linux-aarch64")
    if computer.build == "win-amd64" or (is_linux and is_at_least(computer.system_version, OLDEST_GLIBC)):
        return None
    return (
        f"essaygrader needs Windows, macOS, or Linux with glibc {OLDEST_GLIBC} or newer, on x86-64 or Arm64. "
        "Use another computer, or Docker (docs/running.md).\n"
        "このシステムでは動きません。別のコンピューターか Docker を使ってください。"
    )


def is_at_least(version: str, oldest: str) -> bool:
    have, need = ([int(number) for number in re.findall(r"\d+", each)] for each in (version, oldest))
    return have >= need


def venv_folder(root: Path, is_windows: bool) -> Path:
    """Beside the code, unless its paths would be too long for Windows, or OneDrive would upload all of it."""
    beside = root / ".venv"
    if is_windows and (len(str(beside)) > LONGEST_WINDOWS_VENV or "onedrive" in str(root).lower()):
        return Path.home() / ".essaygrader" / ".venv"
    return beside


VENV = venv_folder(ROOT, os.name == "nt")
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)  # Standard output is kept for the command's own data.


def install(requirements: Path) -> None:
    """Install these requirements, unless they and Python are as they were last time."""
    stamp = VENV / f"{requirements.stem}.installed"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if venv_fits() and stamp.exists() and stamp.read_text() == digest:
        return
    with one_at_a_time():
        if not venv_fits():
            create_venv()
        say(f"Installing {requirements.name} into {VENV}. The first time, this takes a few minutes.")
        say("必要なものをインストールしています。初回は数分かかります。")
        torch = re.search(r"^torch[<>=][^\s#]+", requirements.read_text(encoding="utf-8"), re.MULTILINE)
        if torch and sys.platform == "linux":
            install_torch(torch[0])
        if not pip("-r", str(requirements)):
            sys.exit(
                "The installation failed, for the reason above. If that is the network or a full disk, mend it and "
                "start again: what was downloaded is kept. Behind a proxy, set HTTPS_PROXY first.\n"
                "インストールに失敗しました。ネットワークとディスクの空きを確かめて、起動し直してください。"
            )
        stamp.write_text(digest)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A launcher gets clicked twice. SQLite has the one lock in the standard library that works on every system."""
    VENV.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(VENV.with_name(".venv.lock"), timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            sys.exit("Another window is installing essaygrader.\n別のウィンドウでインストール中です。")
        yield


def venv_fits() -> bool:
    """Whether it still works, and is for the same kind of Python as this one, whose packages it could load."""
    ask = "import pip, sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'), end='')"
    try:
        answer = subprocess.run([PYTHON, "-I", "-c", ask], capture_output=True)
    except OSError:
        return False
    return answer.stdout.decode() == sysconfig.get_config_var("EXT_SUFFIX")


def create_venv() -> None:
    if VENV.exists():
        say(f"{VENV} is unfinished, or was made by another Python, so it is made afresh. Your data is not in it.")
    if VENV.is_symlink():
        VENV.unlink()  # What it leads to may be in other use.
    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot set up pip. On Debian or Ubuntu, install the package python3-venv.")


def install_torch(requirement: str) -> None:
    """On Linux the usual build brings CUDA, so the CPU build goes in first, unless there is a use for CUDA."""
    # One that is installed already, or lies among pip's --find-links, needs no download at all.
    if pip("--no-deps", "--no-index", requirement, quietly=True):
        return
    if has_nvidia_gpu():
        say("There is an NVIDIA GPU, so PyTorch comes with CUDA: about 3 GB to download.")
        return
    index = os.environ.get("ESSAYGRADER_TORCH_INDEX") or CPU_TORCH_INDEX
    if not pip("--no-deps", "--index-url", index, "--retries", "1", "--timeout", "15", requirement):
        say(
            "PyTorch's CPU build could not be fetched, so the usual one is taken. It comes with CUDA: about 3 GB to "
            "download, in place of 0.2 GB. Ctrl+C stops this.\n"
            "軽量版の PyTorch を取得できないため、通常版（約 3 GB）をダウンロードします。Ctrl+C で中止できます。"
        )


def has_nvidia_gpu() -> bool:
    program = shutil.which("nvidia-smi")
    return program is not None and subprocess.run([program, "-L"], capture_output=True).stdout.startswith(b"GPU")


def pip(*arguments: str, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    environment = {**os.environ, "PYTHONUTF8": "1"}  # Else Japanese Windows reads a package's own files as Shift_JIS.
    command = [PYTHON, "-m", "pip", "install", *NO_COMPILER, *arguments]
    return subprocess.call(command, stdout=output, stderr=output, env=environment) == 0


def check(pytest_arguments: list[str]) -> int:
    install(ROOT / "requirements-dev.txt")
    lint_imports = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    checks = [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"], ["-c", lint_imports]]
    if pytest_arguments:
        checks.append(["-m", "pytest", *pytest_arguments])
    else:
        # Reordering would leave the files with one long test to the end, and a core idle.
        pytest = ["-m", "pytest", "--numprocesses", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
        checks += [pytest, [*pytest, "--database", "postgresql", "-m", "not models and not browser"]]
    return next((status for each in checks if (status := subprocess.call([PYTHON, *each], cwd=ROOT))), 0)


def main(arguments: list[str]) -> int:
    if reason := obstacle(this_computer()):
        sys.exit(reason)
    install(ROOT / "requirements.txt")
    if arguments[:1] == ["test"]:
        return check(arguments[1:])
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [PYTHON, "-m", "essaygrader", *(arguments or ["serve"])]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that signals reach the server itself.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the server too, which must be left to finish.
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
