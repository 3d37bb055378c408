"""A class hands in within a minute, against the real server with its workers inside."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from benchmarks.essays import new_essays
from benchmarks.server import running_server, wait_for_jobs
from benchmarks.students import open_week, visit
from essaygrader.jobs.models import Job

STUDENTS, SECONDS = 300, 60


def measure() -> list[tuple[str, str]]:
    texts, draw = new_essays(STUDENTS, "crowd"), random.Random(0)
    with running_server(models="off") as server, ThreadPoolExecutor(STUDENTS) as pool:
        prompt, links = open_week(10)
        alone = median(visit(server, prompt, link, text=text) for link, text in zip(links, texts, strict=False))
        wait_for_jobs()
        prompt, links = open_week(STUDENTS)

        def hand_in(index: int, delay: float) -> float:
            time.sleep(delay)
            visit(server, prompt, links[index])
            return visit(server, prompt, links[index], text=texts[index])

        waits = list(pool.map(hand_in, range(STUDENTS), [draw.uniform(0, SECONDS) for _ in links]))
        wait_for_jobs()
    stored = dict(prompt.essays.values_list("student", "text"))
    lost = sum(stored.get(link.pk) != text.strip(" \n") for link, text in zip(links, texts, strict=True))
    usual = quantiles(waits, n=20)[-1]
    return [
        (f"{STUDENTS} students in {SECONDS} s, answers lost", str(lost)),
        ("From sending to the receipt, 95th percentile", f"{1000 * usual:.0f} ms, {usual / alone:.1f}× one alone"),
        ("The longest", f"{1000 * max(waits):.0f} ms"),
        ("Scorings of the class", str(prompt.jobs.filter(kind=Job.Kind.SCORE_CLASS).count())),
    ]
