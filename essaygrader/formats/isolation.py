"""Readers that run in a process of their own, so that no file can crash the site or use up its memory."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_reader(module: str, data: bytes, *arguments: int, seconds: float) -> subprocess.CompletedProcess[bytes]:
    """Raises `subprocess.TimeoutExpired`."""
    command = [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True, timeout=seconds, check=False, cwd=ROOT)


def limit_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Only Linux can limit memory this way.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
