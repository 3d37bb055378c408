"""How long a student waits for the machine's reading of a draft, with the real models on an idle worker."""

import time
from statistics import median

from benchmarks.essays import new_essays
from benchmarks.server import running_server, wait_for_jobs
from benchmarks.students import open_week, visit
from essaygrader.term.models import Practice

DRAFTS = 5


def measure() -> list[tuple[str, str]]:
    waits = []
    with running_server(models="default") as server:
        prompt, links = open_week(1 + DRAFTS)
        for link, text in zip(links, new_essays(len(links), "practice"), strict=True):
            started_at = time.perf_counter()
            visit(server, prompt, link, text=text, practise="")
            wait_for_jobs()
            waits.append(time.perf_counter() - started_at)
    if Practice.objects.filter(reading__isnull=True).exists():
        raise RuntimeError("A draft was not read.")
    first, *rest = waits
    return [
        (f"A draft with four key points, of {DRAFTS}", f"median {median(rest):.1f} s, longest {max(rest):.1f} s"),
        ("The first, which loads the models", f"{first:.1f} s, {first / median(rest):.1f}× as long"),
    ]
