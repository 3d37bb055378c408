"""Exams of any size, built through the product's own upload pages and functions. Django must be set up."""

import random
from uuid import uuid4

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from essaygrader.accounts.models import Role, User
from essaygrader.demo import demo_lines
from essaygrader.exams.authoring import add_prompt, add_reference, create_exam
from essaygrader.exams.models import Exam
from essaygrader.jobs.models import Job
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.workers.running import run_job


def new_exam(prompts: int = 1, role: str = Role.TEACHER) -> Exam:
    """An exam with a teacher and two raters of its own. Each prompt has four key points."""
    teacher, *raters = (User.objects.create(username=uuid4().hex, role=each) for each in (role, Role.RATER, Role.RATER))
    exam, sample = create_exam(teacher, title="小論文試験"), demo_lines("prompts")[1]
    reference = add_reference(exam, "講義", sample["reference_text"])
    for rater in raters:
        add_rater(exam, rater, teacher)
    for _ in range(prompts):
        fields = {"question": sample["question"], "model_answers": sample["model_answers"]}
        add_prompt(exam, reference=reference, key_points=sample["key_points"][:4], **fields)
    return exam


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


def rate_all(exam: Exam) -> None:
    """Two raters who mostly agree."""
    draw = random.Random(0)
    for prompt in exam.prompts.all():
        new_marks = []
        for each in Assignment.objects.filter(essay__prompt=prompt).select_related("essay__student"):
            level = random.Random(each.essay_id).randint(1, 5)
            marks = {axis.key: min(5, max(1, round(draw.gauss(level, 0.4)))) for axis in prompt.axes}
            new_marks.append(NewMark(each, marks))
        confirm_marks(prompt, new_marks, exam.teachers.get())


def run_jobs() -> None:
    """What a worker would do, here and now."""
    while job := Job.objects.queued().in_turn().first():
        run_job(job.pk, "benchmark")
    if failed := Job.objects.failed().first():
        raise RuntimeError(failed.error)
