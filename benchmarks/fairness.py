"""How long a trial answer and a small class take, alone and while another teacher's large class is scored."""

import time
from statistics import median

from benchmarks.essays import class_csv, new_essays
from benchmarks.exams import new_exam, upload
from benchmarks.server import running_server, wait_for_jobs
from essaygrader.autoscore.queueing import request_trial
from essaygrader.jobs.models import Job

LARGE, SMALL = 10_000, 40


def measure() -> list[tuple[str, str]]:
    with running_server(models="off"):
        _waits("the first, which loads the dictionary")
        alone = [_waits(f"alone {n}") for n in range(5)]
        large, behind = new_exam(), list[tuple[float, float]]()
        upload(large, class_csv(LARGE, seed="large"))
        while Job.objects.unfinished().filter(exam=large).exists():
            behind.append(_waits(f"behind {len(behind)}"))
    lines = []
    for column, what in enumerate((f"A class of {SMALL}", "A trial answer")):
        usual, worst = median(each[column] for each in alone), max(each[column] for each in behind)
        figures = f"{worst:.1f} s, {worst / usual:.1f}× its usual time alone"
        lines.append((f"{what} behind a class of {LARGE:,}, the worst of {len(behind)}", figures))
    return lines


def _waits(seed: str) -> tuple[float, float]:
    """This process cannot wake the server's workers, so each includes up to a second until they look for work."""
    exam = new_exam()
    upload(exam, class_csv(SMALL, seed=seed))
    uploaded_at = time.perf_counter()
    wait_for_jobs(exam=exam)
    scored_at = time.perf_counter()
    request_trial(exam.prompts.get(), exam.teachers.get(), new_essays(1, f"trial {seed}")[0])
    wait_for_jobs(exam=exam)
    return scored_at - uploaded_at, time.perf_counter() - scored_at
