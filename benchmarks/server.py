"""A real server on the scratch installation."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from essaygrader.autoscore.models import ScoreSheet
from essaygrader.jobs.models import Job


@contextmanager
def running_server(models: str) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "essaygrader", "serve", "--port", str(port)]
    environment = os.environ | {"ESSAYGRADER_ENCODER": models, "ESSAYGRADER_ENTAILMENT": models}
    ScoreSheet.objects.all().delete()  # Else other settings would have them all redone first.
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            server.stdout.readline()  # The first admin's link: it is up.
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for_jobs(**chosen: object) -> None:
    while Job.objects.unfinished().filter(**chosen).exists():
        time.sleep(0.1)
