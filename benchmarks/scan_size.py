"""The largest scan that the product is meant for: 500 students with 2 pages each, at 300 dpi. No text is read."""

import gc
import io
import os
import resource
import tempfile
import time
from pathlib import Path
from typing import IO
from uuid import uuid4

import cv2
import numpy as np
from django.urls import reverse

from benchmarks.exams import client_of, new_exam
from essaygrader.exams.essays import enrol
from essaygrader.handwriting.imaging import to_jpeg
from essaygrader.intake.scans.areas import draw_areas
from essaygrader.intake.scans.importing import Answer, import_papers
from essaygrader.intake.scans.models import Area, Cut, Stack
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.jobs.models import Job
from essaygrader.operations.backup import save_backup
from essaygrader.workers.running import run_job

STUDENTS, SIDES = 500, 2
WIDTH, HEIGHT = 2480, 3508
GREY_JPEG = "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
PART_BYTES = 4 * 2**20


def measure() -> list[tuple[str, str]]:
    exam = new_exam(1)
    teacher, stack_id = exam.teachers.get(), uuid4()
    client, codes = client_of(teacher), [f"{n:06}" for n in range(STUDENTS)]
    enrol(exam, dict.fromkeys(codes, ""), on_roster=True)
    with tempfile.TemporaryFile() as pdf:
        _write_pdf(pdf, [_page(side) for side in range(SIDES)] * STUDENTS)
        size = pdf.tell()
        fields = {"stack": stack_id, "key": uuid4(), "name": "scan.pdf", "size": size}
        for offset in range(0, size, PART_BYTES):
            pdf.seek(offset)
            part = fields | {"offset": offset, "content": io.BytesIO(pdf.read(PART_BYTES))}
            client.post(reverse("teacher:scan_part", args=[exam.pk]), part)
            gc.collect()  # The test client keeps each request in a cycle of references.
    results = [("The PDF", f"{STUDENTS * SIDES} pages, {size // 2**20} MB"), ("Reading it", _work())]

    stack = Stack.objects.get()
    areas = [
        Area(side=side, kind=Area.Kind.ANSWER, prompt=exam.prompts.get(), layout="ruled", box=[0.05, 0.15, 0.95, 0.9])
        for side in range(SIDES)
    ]
    draw_areas(stack, 0, [[page.pk, 0] for page in stack.pages.all()[:SIDES]], areas)
    results.append(("Comparing its pages with the samples", _work()))

    def seconds(view: str, key: object) -> tuple[str, str]:
        client.get(reverse(view, args=[key]))
        began = time.process_time()
        assert client.get(reverse(view, args=[key])).status_code == 200
        return view, f"{1000 * (time.process_time() - began):.0f} ms of CPU"

    results += [seconds("teacher:stack", stack_id), seconds("teacher:scan_pages", stack_id)]
    stack.refresh_from_db()
    answers = {paper.key: Answer(code) for paper, code in zip(papers_of(stack), codes, strict=True)}
    results.append(("Papers imported", str(import_papers(stack, answers, teacher).papers)))
    results += [seconds("teacher:imported_scans", stack_id), seconds("rater:scan", Cut.objects.earliest("pk").token)]
    own, reader = (
        resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    results.append(("Most memory", f"{own} MB for site and worker, {reader} MB for the reader's process"))
    with tempfile.TemporaryDirectory() as folder:
        save_backup(backup := Path(folder) / "backup")
        most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        return [*results, ("Backup", f"{backup.stat().st_size // 2**20} MB, made in at most {most} MB of memory")]


def _work() -> str:
    before = sum(os.times()[:4])
    while job := Job.objects.queued().filter(kind__in=[Job.Kind.READ_SCANS, Job.Kind.FIT_PAGES]).first():
        run_job(job.pk, "benchmark")
    return f"{sum(os.times()[:4]) - before:.0f} s of CPU"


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
