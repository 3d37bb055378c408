"""A class that is open for handing in, and its students' requests to a real server. Django must be set up."""

import time
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from django.urls import reverse

from benchmarks.exams import new_class
from essaygrader.exams.essays import enrol
from essaygrader.exams.models import Prompt
from essaygrader.term.links import links_of
from essaygrader.term.models import Link
from essaygrader.term.weeks import change_week

CSRF = "a" * 32


def open_week(students: int) -> tuple[Prompt, list[Link]]:
    exam = new_class()
    enrol(exam, {f"S{number:04}": "" for number in range(students)}, on_roster=True)
    prompt = exam.prompts.get()
    change_week(prompt, exam.teachers.get(), takes_hand_ins=True, practice_tries=1)
    return prompt, links_of(exam)


def visit(server: str, prompt: Prompt, link: Link, **form: str) -> float:
    """Seconds to open the student's page, or to send its form and get the page that follows."""
    body = urlencode({**form, "csrfmiddlewaretoken": CSRF}).encode() if form else None
    address = server + reverse("student:week", args=[link.pk, prompt.pk])
    started_at = time.perf_counter()
    with urlopen(Request(address, body, {"Cookie": f"csrftoken={CSRF}; link={link.token}"})) as response:
        response.read()
    return time.perf_counter() - started_at
