"""Every page with 3,000 essays and two ratings each, against the same page with 30."""

from statistics import median
from timeit import repeat

from benchmarks.crawl import crawl
from benchmarks.essays import class_csv
from benchmarks.exams import client_of, new_exam, rate_all, run_jobs, upload
from essaygrader.accounts.models import Role

SMALL, LARGE = 30, 3_000
SLOWEST_SHOWN = 8


def measure() -> list[tuple[str, str]]:
    small, large = _visit(SMALL), _visit(LARGE)
    slowest = sorted(large.keys() & small.keys(), key=large.__getitem__, reverse=True)
    lines = [
        (f"Page {name}, {LARGE:,} essays", f"{large[name][0]:.0f} ms ({large[name][0] / small[name][0]:.1f}× {SMALL})")
        for name in slowest[:SLOWEST_SHOWN]
    ]
    more = [name for name in slowest if large[name][1] > small[name][1]]
    most = max(queries for _, queries in large.values())
    return [
        *lines,
        (f"Queries, over {len(large)} pages", f"at most {most}; more than with {SMALL} on: {more or 'none'}"),
    ]


def _visit(essays: int) -> dict[str, tuple[float, int]]:
    """Milliseconds and queries, by page."""
    exam = new_exam(role=Role.ADMIN)
    upload(exam, class_csv(essays, seed=essays))
    rate_all(exam)
    run_jobs()
    found = {}
    for user in (exam.raters.earliest("pk").user, exam.teachers.get()):
        client = client_of(user)
        for page in crawl(client):
            if not page.is_download:
                seconds = repeat(lambda: client.get(page.url), setup="gc.enable()", number=1, repeat=5)  # noqa: B023
                found[page.name] = 1000 * median(seconds), page.queries
    return found
