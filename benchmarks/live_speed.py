"""What a teacher and a rater wait for, in Chromium, against the real server with its workers inside."""

import os
import shutil
import time
from statistics import median, quantiles

from django.db.models import F
from django.urls import reverse
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.essays import class_csv
from benchmarks.exams import client_of, new_exam, rate_all, upload
from benchmarks.server import running_server, wait_for_jobs
from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
from essaygrader.jobs.models import Job, Queue

RATINGS = 100

# From the Enter key to the next essay being in the page.
STOPWATCH = """
    window.waits = [];
    addEventListener("keydown", (event) => { if (event.key === "Enter") window.pressed = event.timeStamp; }, true);
    new MutationObserver(() => waits.push(performance.now() - pressed))
        .observe(document.getElementById("essay"), { childList: true });
"""


def measure() -> list[tuple[str, str]]:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Django mistakes Playwright's event loop for async code.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with running_server(models="off") as url:
            large = new_exam()
            upload(large, class_csv(3_000, seed="large"))
            wait_for_jobs()
            idle = _rating_waits(browser, url, large)
            relearning = _one_more_rating(browser, url)
        with running_server(models="default") as url:
            first_scores = _upload_to_first_scores(browser, url)
            while not Job.objects.filter(queue=Queue.MODELS, state=Job.State.DONE).exists():
                time.sleep(1)
            busy = _rating_waits(browser, url, large)
    return [
        ("Upload of 300 essays to first scores on screen, on a new server", f"{first_scores:.1f} s"),
        ("Saving a rating and showing the next of 3,000 essays, 95th percentile", f"{idle:.0f} ms"),
        ("The same while the models score", f"{busy:.0f} ms ({busy / idle:.1f}× as long)"),
        ("One more rating on a prompt of 1,000 essays, until its scores are stored", f"{relearning:.2f} s"),
    ]


def _page(browser: Browser, url: str, user: User) -> Page:
    context = browser.new_context(base_url=url)
    context.add_cookies([{"name": "sessionid", "value": client_of(user).cookies["sessionid"].value, "url": url}])
    return context.new_page()


def _upload_to_first_scores(browser: Browser, url: str) -> float:
    exam = new_exam()
    page = _page(browser, url, exam.teachers.get())
    page.goto(reverse("teacher:upload", args=[exam.pk]))
    page.set_input_files("#files", {"name": "class.csv", "mimeType": "text/csv", "buffer": class_csv(300, seed="new")})
    time.sleep(3)  # A person takes longer than this to get here, and the workers have then started.
    start = time.perf_counter()
    page.click("form:has(#files) button.primary")
    page.click("[name=import]")
    page.wait_for_selector("td.machine .badge")
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def _rating_waits(browser: Browser, url: str, exam: Exam) -> float:
    page = _page(browser, url, exam.raters.earliest("pk").user)
    page.goto(reverse("rater:start", args=[exam.prompts.get().pk]))
    page.evaluate(STOPWATCH)
    for number in range(RATINGS):
        page.keyboard.type(f"{number % 5 + 1}343\n", delay=100)
        while page.evaluate("waits.length") <= number:
            time.sleep(0.05)
    waits = page.evaluate("waits")
    page.close()
    return quantiles(waits, n=20)[-1]


def _one_more_rating(browser: Browser, url: str) -> float:
    exam = new_exam()
    upload(exam, class_csv(1_000, seed="rated"))
    rate_all(exam)
    prompt, rater, seconds = exam.prompts.get(), exam.raters.earliest("pk").user, []
    page = _page(browser, url, rater)
    for assignment in rater.assignments.all()[:5]:
        page.goto(reverse("rater:mark", args=[assignment.token]))
        wait_for_jobs()
        page.click(".axis .levels button[value='1']")
        page.fill("#comment", "もう一度読んだ。")
        page.click("[data-command=confirm]")
        page.wait_for_url("**/my-marking/")
        wait_for_jobs()
        seconds.append(
            prompt.jobs.values_list(F("finished_at") - F("created_at"), flat=True).latest("pk").total_seconds()
        )
    page.close()
    return median(seconds)
