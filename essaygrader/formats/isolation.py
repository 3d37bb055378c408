"""Readers that run in a process of their own, so that no file can crash the site or use up its memory."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_reader(module: str, data: bytes, *arguments: int, seconds: float) -> subprocess.CompletedProcess[bytes]:
    """Raises `subprocess.TimeoutExpired`."""
    command = _command(module, *arguments)
    return subprocess.run(command, input=data, capture_output=True, timeout=seconds, check=False, cwd=ROOT)


def start_reader(module: str, *arguments: object) -> subprocess.Popen[bytes]:
    """For one whose output is too large to hold at once."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen(_command(module, *arguments), stdin=quiet, stdout=subprocess.PIPE, stderr=quiet, cwd=ROOT)


def _command(module: str, *arguments: object) -> list[str]:
    return [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]


def limit_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Only Linux can limit memory this way.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
