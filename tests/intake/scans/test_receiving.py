from datetime import timedelta
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from essaygrader.formats import limits
from essaygrader.intake.scans import reading
from essaygrader.intake.scans import work as turns
from essaygrader.intake.scans.models import Page, Picture, Piece, ScanFile, Stack
from essaygrader.intake.scans.receiving import forget_unfinished_files
from essaygrader.jobs.models import Job
from essaygrader.marking.lifecycle import delete_exam, lock_exam, unlock_exam
from essaygrader.workers.running import run_job
from tests.formats.builders import zipped
from tests.handwriting.sheets import saved, shade
from tests.intake.scans.helpers import work
from tests.marking.helpers import url

PDF = saved([shade(200), shade(210), shade(220)])


@pytest.fixture
def send(client_of, teacher, exam):
    client, fixed = client_of(teacher), {"stack": uuid4(), "key": uuid4(), "name": "束.pdf"}

    def part(data=PDF, offset=0, length=None, **more):
        piece = SimpleUploadedFile("part", data[offset:][:length])
        return client.post(
            url("teacher:scan_part", exam), fixed | {"size": len(data), "offset": offset, "content": piece} | more
        )

    return part


def test_a_file_arrives_in_parts_of_which_some_come_twice_or_too_soon(send):
    answers = [send(offset=offset, length=500).json()["received"] for offset in (0, 0, 1000, 500, 0)]
    assert answers == [500, 500, 500, 1000, 1000]
    assert not Job.objects.exists()
    assert send(offset=1000).json() == send(offset=1000).json() == {"received": len(PDF)}
    work()
    assert list(Page.objects.ready().values_list("number", flat=True)) == [1, 2, 3]
    assert not Piece.objects.exists()


def test_too_large_a_file_is_refused_at_its_first_part(send):
    refusal = send(length=10, size=limits.MAX_SCAN_BYTES + 1)
    assert (refusal.status_code, "2,000 MB" in refusal.json()["problem"]) == (400, True)
    assert not Stack.objects.exists()


def test_the_page_limit_is_for_the_whole_stack(send, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCAN_PAGES", 5)
    send()
    send(key=uuid4())
    work()
    assert [file.state for file in ScanFile.objects.all()] == ["read", "failed"]
    assert Page.objects.count() == 3


def test_a_file_that_breaks_half_way_leaves_no_pages_and_says_why(send, client_of, teacher, monkeypatch):
    monkeypatch.setattr(reading, "PAGES_AT_ONCE", 1)
    send(zipped({"1.pdf": PDF, "2.png": saved([shade(9, (900, 900))], "PNG")[:200]}))
    work()
    assert not Page.objects.exists()
    assert "2.png: The file is damaged" in client_of(teacher).get(url("teacher:stack", Stack.objects.get())).text


def test_reading_gives_way_to_other_work_and_goes_on_where_it_was(send, exam, monkeypatch):
    monkeypatch.setattr(reading, "PAGES_AT_ONCE", 2)
    monkeypatch.setattr(turns.Turn, "is_over", property(lambda turn: Page.objects.count() == 2))
    send()
    run_job(Job.objects.get().pk, "test")
    assert (Page.objects.count(), Page.objects.ready().count()) == (2, 0)
    monkeypatch.undo()
    work()
    assert list(Page.objects.ready().values_list("number", flat=True)) == [1, 2, 3]


def test_reading_that_a_lock_cut_short_can_be_taken_up_again(send, exam, teacher, client_of):
    send()
    lock_exam(exam, teacher)
    work()
    unlock_exam(exam, teacher, "再開")
    client, stack = client_of(teacher), Stack.objects.get()
    assert "has stopped" in client.get(url("teacher:stack", stack)).text
    client.post(url("teacher:manage_stack", stack))
    work()
    assert Page.objects.count() == 3


def test_an_upload_that_was_abandoned_is_forgotten(send):
    send(length=100)
    forget_unfinished_files()
    assert Piece.objects.exists()
    ScanFile.objects.update(received_at=timezone.now() - timedelta(hours=3))
    forget_unfinished_files()
    assert not Piece.objects.exists()


@pytest.mark.parametrize("data", [PDF, saved([shade(200)] * (limits.MAX_PDF_PAGES + 1))], ids=["short", "long"])
def test_a_scan_on_the_ordinary_upload_page_leads_here(client_of, teacher, exam, data):
    file = BytesIO(data)
    file.name = "答案.pdf"
    response = client_of(teacher).post(url("teacher:upload", exam), {"files": file})
    assert response.url == url("teacher:stack", Stack.objects.get())
    assert b"".join(Piece.objects.order_by("pk").values_list("data", flat=True)) == data


def test_the_pictures_go_with_their_exam(scanned, exam, teacher, send):
    send(length=100)
    delete_exam(exam, teacher)
    assert not (Picture.objects.exists() or Piece.objects.exists() or Stack.objects.exists())
