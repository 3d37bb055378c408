"""Scans of 2 pages a student at 300 dpi: a small one, ten times that, and the largest that the product is meant for.

No id is read, and only one page's text: those take the same time for every page.
"""

import gc
import io
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from typing import IO
from uuid import uuid4

import cv2
import numpy as np
from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.exams import client_of, new_exam
from essaygrader.exams.essays import enrol
from essaygrader.exams.models import Exam
from essaygrader.handwriting.drafts import transcribe
from essaygrader.handwriting.imaging import to_jpeg
from essaygrader.handwriting.types import Box, Layout, Line
from essaygrader.intake.scans.areas import draw_areas
from essaygrader.intake.scans.drafting import text_of
from essaygrader.intake.scans.images import answer_image
from essaygrader.intake.scans.importing import Answer, import_papers
from essaygrader.intake.scans.models import Area, Cut
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.jobs.models import Job
from essaygrader.marking.lifecycle import delete_exam
from essaygrader.operations.backup import save_backup
from essaygrader.workers.running import run_job

STUDENTS, SIDES = (10, 100, 500), 2
DRAFT = [Line("都市の気温が郊外より高くなる現象である。", [4], Box(0, 0, 1400, 70))] * 20
WIDTH, HEIGHT = 2480, 3508
GREY_JPEG = "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
PART_BYTES = 4 * 2**20


def measure() -> list[tuple[str, str]]:
    """The smallest first, since a process knows only the most memory that it has ever had."""
    return [(f"{size} students: {what}", result) for size in STUDENTS for what, result in _steps(size)]


def _steps(students: int) -> Iterator[tuple[str, str]]:
    exam = new_exam(1)
    teacher, prompt = exam.teachers.get(), exam.prompts.get()
    client, codes = client_of(teacher), [f"{n:06}" for n in range(students)]
    enrol(exam, dict.fromkeys(codes, ""), on_roster=True)

    def page(view: str, key: object) -> tuple[str, str]:
        def get() -> None:
            if client.get(reverse(view, args=[key])).status_code != 200:
                raise RuntimeError(f"{view} failed.")

        get()
        return view, _cost(get)

    yield "the PDF", f"{students * SIDES} pages, {_upload(client, exam, students) // 2**20} MB"
    yield "reading it", _cost(_work)
    stack = exam.stacks.get()
    answer = {"kind": Area.Kind.ANSWER, "prompt": prompt, "layout": "ruled", "box": [0.05, 0.15, 0.95, 0.9]}
    areas = [Area(side=side, **answer) for side in range(SIDES)]
    draw_areas(stack, 0, [[each.pk, 0] for each in stack.pages.all()[:SIDES]], areas)
    yield "comparing its pages with the samples", _cost(_work)
    yield page("teacher:stack", stack.pk)
    yield page("teacher:scan_pages", stack.pk)

    stack.refresh_from_db()
    answers = {paper.key: Answer(code) for paper, code in zip(papers_of(stack), codes, strict=True)}
    yield "importing every paper", _cost(lambda: import_papers(stack, answers, teacher))
    cut = Cut.objects.filter(page__stack=stack).earliest("pk")
    transcribe(answer_image(cut), Layout.VERTICAL_GRID)  # So that the recogniser counts towards the memory.
    Cut.objects.filter(page__stack=stack).update(stored_lines=DRAFT)
    text = text_of(DRAFT * SIDES)
    prompt.essays.update(text=text, characters=len(text), is_unchecked=True)
    yield page("teacher:proofread", cut.essay_id)
    yield page("rater:scan", cut.token)
    yield "most memory", f"{_most(RUSAGE_SELF)} MB for site and worker, {_most(RUSAGE_CHILDREN)} MB for the reader"
    with tempfile.TemporaryDirectory() as folder:
        save_backup(backup := Path(folder) / "backup")
        yield "backup", f"{backup.stat().st_size // 2**20} MB, made in at most {_most(RUSAGE_SELF)} MB of memory"
    delete_exam(exam, teacher)


def _upload(client: Client, exam: Exam, students: int) -> int:
    """As the page's script does. It gives the file's size."""
    with tempfile.TemporaryFile() as pdf:
        _write_pdf(pdf, [_page(side) for side in range(SIDES)] * students)
        size = pdf.tell()
        fields = {"stack": uuid4(), "key": uuid4(), "name": "scan.pdf", "size": size}
        for offset in range(0, size, PART_BYTES):
            pdf.seek(offset)
            part = fields | {"offset": offset, "content": io.BytesIO(pdf.read(PART_BYTES))}
            client.post(reverse("teacher:scan_part", args=[exam.pk]), part)
            gc.collect()  # The test client keeps each request in a cycle of references.
    return size


def _work() -> None:
    while job := Job.objects.queued().filter(kind__in=[Job.Kind.READ_SCANS, Job.Kind.FIT_PAGES]).first():
        run_job(job.pk, "benchmark")


def _cost(work: Callable[[], object]) -> str:
    def seconds() -> float:
        return sum(sum(getrusage(who)[:2]) for who in (RUSAGE_SELF, RUSAGE_CHILDREN))

    def counted(execute: Callable[..., object], *query: object) -> object:
        next(queries)  # Django's own log of queries would keep every picture in memory.
        return execute(*query)

    queries, before = count(), seconds()
    with connection.execute_wrapper(counted):
        work()
    return f"{seconds() - before:.3f} s of CPU, {next(queries)} queries"


def _most(who: int) -> int:
    return getrusage(who).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def _page(side: int) -> bytes:
    """A grid or rules, scribbled over, on grainy paper."""
    random = np.random.default_rng(side)
    page = (235 + 4 * random.standard_normal((HEIGHT, WIDTH), np.float32)).clip(0, 255).astype(np.uint8)
    for n in range(21):
        cv2.line(page, (240, 700 + 100 * n), (2240, 700 + 100 * n), 110, 3)
        if not side:
            cv2.line(page, (240 + 100 * n, 700), (240 + 100 * n, 2700), 110, 3)
    for corner in np.ndindex(20, 15):
        stroke = 100 * np.array(corner) + (250, 710) + random.integers(80, size=(5, 2))
        cv2.polylines(page, [stroke.astype(np.int32)], False, 70, 3)
    return to_jpeg(page)


def _write_pdf(file: IO[bytes], jpegs: list[bytes]) -> None:
    """By hand, because the libraries hold a whole document in memory, which is what is being measured."""
    offsets: list[int] = []

    def add(entries: str, stream: bytes = b"") -> None:
        offsets.append(file.tell())
        file.write(f"{len(offsets)} 0 obj <<{entries}/Length {len(stream)}>>\n".encode())
        file.write((b"stream\n%b\nendstream\n" % stream if stream else b"") + b"endobj\n")

    file.write(b"%PDF-1.4\n")
    add("/Type/Catalog/Pages 2 0 R")
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(jpegs)))
    add(f"/Type/Pages/Count {len(jpegs)}/Kids[{kids}]/MediaBox[0 0 595 842]")
    add("", b"595 0 0 842 0 0 cm /Scan Do")
    for jpeg in jpegs:
        add(f"/Type/Page/Parent 2 0 R/Contents 3 0 R/Resources<</XObject<</Scan {len(offsets) + 2} 0 R>>>>")
        add(f"/Subtype/Image/Width {WIDTH}/Height {HEIGHT}{GREY_JPEG}", jpeg)
    table, size = file.tell(), len(offsets) + 1
    rows = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    file.write(f"xref\n0 {size}\n{0:010} 65535 f \n{rows}".encode())
    file.write(f"trailer <</Size {size}/Root 1 0 R>>\nstartxref\n{table}\n%%EOF\n".encode())
