"""Ten times the size should take about ten times as long."""

import resource
import sys
import time
from collections.abc import Callable

from django.urls import reverse

from benchmarks.essays import class_csv
from benchmarks.exams import client_of, new_exam, rate_all, run_jobs, upload

SIZES = {"A prompt of 3,000 essays against 300": 1, "An exam of 30,000 essays against 3,000": 10}


def measure() -> list[tuple[str, str]]:
    _steps(30, 1)  # Start-up would flatter the ratios.
    lines = []
    for what, prompts in SIZES.items():
        small, large = _steps(300, prompts), _steps(3_000, prompts)
        lines += [(f"{what}: {step}", f"{large[step] / small[step]:.1f}× ({large[step]:.2f} s)") for step in large]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return [*lines, ("Peak memory of all that, in one process", f"{peak:.1f} GB")]


def _steps(students: int, prompts: int) -> dict[str, float]:
    exam, data = new_exam(prompts), class_csv(students, prompts, seed=(students, prompts))
    client, seconds = client_of(exam.teachers.get()), {}

    def timed(step: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        seconds[step] = time.perf_counter() - start

    def get(view: str, *more: str) -> None:
        if client.get(reverse(view, args=[exam.pk, *more])).status_code != 200:
            raise RuntimeError(f"{view} failed.")

    timed("import", lambda: upload(exam, data))
    timed("scoring without models", run_jobs)
    rate_all(exam)
    timed("learning from ratings", run_jobs)
    timed("report", lambda: get("teacher:agreement"))
    timed("export", lambda: get("teacher:download", "full", "csv"))
    return seconds
