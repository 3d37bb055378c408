"""Thirty raters who never pause, against the real server with its workers inside. Linux only, for the CPU time."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.db import connection
from django.urls import reverse

from benchmarks.essays import class_csv
from benchmarks.exams import client_of, confirmation, new_exam, new_user, upload
from benchmarks.server import running_server, wait_for_jobs
from essaygrader.accounts.models import Role, User
from essaygrader.exams.models import Prompt
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment

RATERS = 30
ESSAYS = 3_000
SAVES_EACH = 20
CSRF_TOKEN = "x" * 32


class Rater:
    """Sends what the rater's screen does."""

    def __init__(self, url: str, user: User, prompt: Prompt) -> None:
        self.host, self.axes, client = urlsplit(url).netloc, prompt.axes, client_of(user)
        self.headers = {
            "Cookie": f"csrftoken={CSRF_TOKEN}; sessionid={client.cookies['sessionid'].value}",
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": CSRF_TOKEN,
        }
        first = client.get(reverse("rater:start", args=[prompt.pk]), follow=True, HTTP_ACCEPT="application/json")
        self.state: dict[str, Any] = first.json()["next"]["state"]

    def mark(self) -> list[float]:
        """The seconds that each save took."""
        waits = []
        with closing(HTTPConnection(self.host)) as server:
            for number in range(SAVES_EACH):
                form = confirmation(self.state, self.axes, number % 5 + 1)
                start = time.perf_counter()
                server.request("POST", self.state["url"] + "save/", urlencode(form), self.headers)
                self.state = json.load(server.getresponse())["next"]["state"]
                waits.append(time.perf_counter() - start)
        return waits


def measure() -> list[tuple[str, str]]:
    exam = new_exam()
    for _ in range(RATERS - exam.raters.count()):
        add_rater(exam, new_user(Role.RATER), exam.teachers.get())
    with running_server(models="off") as url:
        upload(exam, class_csv(ESSAYS, seed="crowd"))
        wait_for_jobs()
        raters = [Rater(url, each.user, exam.prompts.get()) for each in exam.raters.all()]
        start, cpu_before = time.perf_counter(), _server_cpu_seconds()
        with ThreadPoolExecutor(RATERS) as pool:
            waits = [wait for theirs in pool.map(Rater.mark, raters) for wait in theirs]
        seconds, cpu = time.perf_counter() - start, _server_cpu_seconds() - cpu_before
    if Assignment.objects.confirmed().count() != len(waits):
        raise RuntimeError("A mark was lost.")
    return [
        (f"Saves a second with {RATERS} raters, on {connection.display_name}", f"{len(waits) / seconds:.0f}"),
        ("The wait for one, 95th percentile", f"{1000 * quantiles(waits, n=20)[-1]:.0f} ms"),
        ("The server's CPU time for one, with the learning that it causes", f"{1000 * cpu / len(waits):.1f} ms"),
    ]


def _server_cpu_seconds() -> float:
    [server] = Path("/proc/thread-self/children").read_text().split()
    user, system = Path(f"/proc/{server}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
