"""run.py with the real venv and pip, against package indexes of the test's own."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PureWindowsPath

import pytest

import run
from run import Computer, obstacle, venv_folder
from tests.services import free_port

WHICH_TORCH = "from importlib.metadata import version; import sys; print(version('torch'), *sys.argv[1:])"


def write_wheel(index, version):
    (index / "torch").mkdir(parents=True)
    with zipfile.ZipFile(index / f"torch/torch-{version}-py3-none-any.whl", "w") as wheel:
        about = f"torch-{version}.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")


class Index(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.requests.append(self.path)


class Checkout:
    """Its essaygrader prints the version of torch, and its arguments."""

    def __init__(self, folder, server):
        self.folder, self.requests, self.programs = folder / "my essays", server.requests, folder / "programs"
        (self.folder / "essaygrader").mkdir(parents=True)
        (self.folder / "essaygrader/__init__.py").touch()
        (self.folder / "essaygrader/__main__.py").write_text(WHICH_TORCH)
        (self.folder / "requirements.txt").write_text("torch>=2.10,<2.14  # A remark.\n")
        for name in ("run.py", "start-mac.command"):
            shutil.copy(run.ROOT / name, self.folder)
        self.programs.mkdir()
        address = f"http://127.0.0.1:{server.server_port}"
        self.environment = {
            "PATH": str(self.programs),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_CACHE_DIR": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_INDEX_URL": f"{address}/usual",
            "ESSAYGRADER_TORCH_INDEX": f"{address}/cpu",
        }

    def start(self, *command, **environment):
        self.requests.clear()
        command = command or [sys.executable, self.folder / "run.py"]
        return subprocess.run(command, cwd="/", env=self.environment | environment, capture_output=True, text=True)

    def forget_torch(self):
        """Quicker than a new .venv."""
        (self.folder / ".venv/requirements.installed").unlink(missing_ok=True)
        for installed in self.folder.glob(".venv/lib/*/site-packages/torch-*"):
            shutil.rmtree(installed)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("Only on Linux is there a build of torch to choose.")
    folder = tmp_path_factory.mktemp("run")
    write_wheel(folder / "usual", "2.13.0")
    write_wheel(folder / "cpu", "2.12.0+cpu")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Index, directory=folder)) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield Checkout(folder, server)
        server.shutdown()


@pytest.mark.processes
class TestInstalling:
    def test_a_venv_of_another_python_is_made_afresh_with_the_cpu_build(self, checkout):
        venv = checkout.folder / ".venv"
        shutil.rmtree(venv, ignore_errors=True)
        (venv / "bin").mkdir(parents=True)
        (venv / "bin/python").write_text("#!/bin/sh\nprintf .cpython-310-x86_64-linux-gnu.so")
        (venv / "bin/python").chmod(0o755)
        (venv / "left-over").touch()
        first = checkout.start()
        assert first.stdout == "2.12.0+cpu serve\n", first.stderr
        assert "3 GB" not in first.stderr
        assert not (venv / "left-over").exists()

        second = checkout.start()
        assert (second.stdout, second.stderr, checkout.requests) == (first.stdout, "", [])

    def test_without_the_cpu_index_the_usual_one_serves_after_a_notice(self, checkout):
        checkout.forget_torch()
        result = checkout.start(ESSAYGRADER_TORCH_INDEX=f"http://127.0.0.1:{free_port()}")
        assert result.stdout == "2.13.0 serve\n"
        assert result.stderr.index("about 3 GB") < result.stderr.index("Downloading")

    def test_an_nvidia_gpu_gets_cuda(self, checkout, tmp_path):
        checkout.forget_torch()
        (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: NVIDIA L4'")
        (tmp_path / "nvidia-smi").chmod(0o755)
        assert checkout.start(PATH=str(tmp_path)).stdout == "2.13.0 serve\n"

    def test_a_wheel_on_disk_needs_no_index(self, checkout):
        checkout.forget_torch()
        result = checkout.start(PIP_FIND_LINKS=str(checkout.folder.parent / "cpu/torch"))
        assert (result.stdout, checkout.requests) == ("2.12.0+cpu serve\n", [])

    def test_a_second_window_leaves_the_installing_to_the_first(self, checkout):
        checkout.forget_torch()
        with closing(sqlite3.connect(checkout.folder / ".venv.lock")) as first:
            first.execute("BEGIN EXCLUSIVE")
            result = checkout.start()
        assert (result.returncode, checkout.requests) == (1, [])
        assert "Another window" in result.stderr

    def test_the_launcher_finds_a_python_and_its_own_folder(self, checkout):
        checkout.forget_torch()
        launcher = checkout.folder / "start-mac.command"
        (checkout.programs / "dirname").symlink_to(shutil.which("dirname"))
        assert "Install Python" in checkout.start(launcher).stdout
        (checkout.programs / "python3.12").symlink_to(Path(sys.executable).resolve())
        assert checkout.start(launcher, "demo").stdout == "2.12.0+cpu demo\n"


@pytest.mark.parametrize(
    ("computer", "advice"),
    [
        (Computer("3.9", "macosx-arm64", "15.1"), "Install 3.13"),
        (Computer("3.15", "win-amd64"), "Install 3.13"),
        (Computer("3.13", "win32", is_standard=False), "64-bit"),
        (Computer("3.13", "win-arm64"), "Windows installer (64-bit)"),
        (Computer("3.13", "macosx-x86_64", "15.1"), "Docker"),
        (Computer("3.13", "macosx-arm64", "12.7.6"), "macOS 13.0"),
        (Computer("3.14", "macosx-arm64", "13.7"), "use Python 3.13"),
        (Computer("3.12", "linux-x86_64", "2.9"), "glibc 2.28"),
        (Computer("3.12", "linux-x86_64", ""), "Docker"),
        (Computer("3.12", "linux-riscv64", "2.39"), "Docker"),
    ],
)
def test_elsewhere_it_says_what_to_install_instead(computer, advice):
    assert advice in obstacle(computer)


@pytest.mark.parametrize(
    ("root", "stays"),
    [
        (r"C:\Users\sato\essaygrader", True),
        (r"C:\Users\sato\OneDrive - 大学\essaygrader", False),
        (r"C:\Users\sato.hanako\Downloads\essaygrader-main (1)\essaygrader-main", False),
    ],
)
def test_on_windows_the_venv_keeps_out_of_long_paths_and_onedrive(root, stays):
    root = PureWindowsPath(root)
    assert venv_folder(root, is_windows=True) == (root / ".venv" if stays else Path.home() / ".essaygrader/.venv")
    assert venv_folder(root, is_windows=False) == root / ".venv"
