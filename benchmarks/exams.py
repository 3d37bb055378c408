"""Exams of any size, built through the product's own upload pages and functions. Django must be set up."""

import json
import random
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from essaygrader.accounts.models import Role, User
from essaygrader.demo import demo_lines
from essaygrader.exams.authoring import add_prompt, add_reference, create_exam
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.jobs.models import Job
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.lifecycle import start_exam
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.marking.rubric_changes import change_scheme
from essaygrader.workers.running import run_job


def new_exam(prompts: int = 1, role: str = Role.TEACHER) -> Exam:
    """An exam with a teacher and two raters of its own. Each prompt has four key points."""
    exam = create_exam(teacher := new_user(role), title="小論文試験")
    for _ in range(2):
        add_rater(exam, new_user(Role.RATER), teacher)
    return _with_prompts(exam, prompts)


def new_class(weeks: int = 1) -> Exam:
    """Its teacher marks it alone."""
    return _with_prompts(start_exam(new_user(Role.TEACHER), title="環境論", mode=Exam.Mode.WEEKLY), weeks)


def new_user(role: str) -> User:
    return User.objects.create(username=uuid4().hex, role=role)


def _with_prompts(exam: Exam, count: int) -> Exam:
    sample = demo_lines("prompts")[1]
    reference = add_reference(exam, "講義", sample["reference_text"])
    for _ in range(count):
        fields = {"question": sample["question"], "model_answers": sample["model_answers"]}
        add_prompt(exam, reference=reference, key_points=sample["key_points"][:4], **fields)
    return exam


def mark_by_key_points(prompt: Prompt) -> None:
    points = [
        {"key": f"point{n}", "description": text, "points": 2, "partial": 1} for n, text in enumerate(prompt.key_points)
    ]
    penalties = [{"key": "wrong", "name": "誤字", "cap": 2}]
    change_scheme(
        prompt, {"uses_rubric": False, "key_points": points, "penalties": penalties}, prompt.exam.teachers.get()
    )


def client_of(user: User) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def upload(exam: Exam, data: bytes) -> None:
    """Preview a file, and import it as previewed."""
    client, file = client_of(exam.teachers.get()), SimpleUploadedFile("class.csv", data)
    preview = client.post(reverse("teacher:upload", args=[exam.pk]), {"files": file}, follow=True)
    page = BeautifulSoup(preview.content, "lxml")
    fields = {str(field["name"]): field["value"] for field in page.select("#preview input[type=hidden]")}
    for select in page.select("#preview select"):
        fields[str(select["name"])] = (select.select("[selected]") or select.select("option"))[0]["value"]
    if client.post(preview.wsgi_request.path, {**fields, "import": ""}).status_code != 302:
        raise RuntimeError("The import was refused.")


def rate_all(exam: Exam, prompts: Iterable[Prompt] = ()) -> None:
    """Of these prompts or of all, by raters who mostly agree."""
    draw = random.Random(0)
    for prompt in prompts or exam.prompts.all():
        new_marks, axes = [], [axis for axis in prompt.axes if axis.is_required]
        for each in Assignment.objects.filter(essay__prompt=prompt).select_related("essay__student"):
            level = {axis.key: random.Random(each.essay_id).choice(axis.scale) for axis in axes}
            marks = {axis.key: min(axis.high, max(axis.low, round(draw.gauss(level[axis.key], 0.4)))) for axis in axes}
            new_marks.append(NewMark(each, marks))
        confirm_marks(prompt, new_marks, exam.teachers.get())


def confirmation(state: dict[str, Any], axes: Sequence[Axis], level: int) -> dict[str, Any]:
    """The form that the rater's screen sends from this state."""
    scores = {axis.key: level for axis in axes if axis.is_required}
    versions = {"revision": state["stored"]["revision"], "essay_revision": state["essayRevision"]}
    return {"intent": "confirm", "scores": json.dumps(scores), **versions}


def run_jobs() -> None:
    """What a worker would do, here and now."""
    while job := Job.objects.queued().in_turn().first():
        run_job(job.pk, "benchmark")
    if failed := Job.objects.failed().first():
        raise RuntimeError(failed.error)
