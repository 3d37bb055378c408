"""Requests that are too large, and a database that cannot take a change."""

import threading
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.crawl import crawl
from essaygrader.exams.locking import changing
from essaygrader.pages.body_limits import FORM_BYTES

URL_ENCODED = "application/x-www-form-urlencoded"
LARGE = "text=" + "%E3%81%82" * (FORM_BYTES // 9 + 1)


def was_parsed(response):
    return hasattr(response.wsgi_request, "_post")


def test_a_large_body_is_refused_unread(teacher, prompt):
    client = Client(enforce_csrf_checks=True, headers={"Cookie": "csrftoken=" + "x" * 32})
    upload = reverse("teacher:add_reference", args=[prompt.exam_id])
    file = {"file": SimpleUploadedFile("a.txt", LARGE.encode())}
    before_login = [client.post(reverse("login"), LARGE[:200_000], URL_ENCODED), client.post(upload, file)]
    client = Client(enforce_csrf_checks=True)
    client.force_login(teacher)
    client.cookies["csrftoken"] = "x" * 32
    trial = reverse("teacher:start_trial", args=[prompt.pk])
    after_login = [client.post(upload, LARGE, URL_ENCODED), client.post(trial, {"text": LARGE})]
    responses = before_login + after_login
    assert [response.status_code for response in responses] == [413, 302, 413, 413]
    assert not any(map(was_parsed, responses))


def test_every_form_with_a_file_field_takes_a_large_file(teacher, prompt, client_of):
    forms = [page.url for page in crawl(client_of(teacher)) if not page.is_download]
    forms = [url for url in forms if 'type="file"' in client_of(teacher).get(url).text]
    assert len(forms) >= 4
    for url in forms:
        response = client_of(teacher).post(url, {"unused": SimpleUploadedFile("a.txt", LARGE.encode())})
        assert response.status_code == 200, url


@contextmanager
def held_by_another(exam):
    is_held, is_over = threading.Event(), threading.Event()

    def hold():
        with changing(exam.pk):
            is_held.set()
            is_over.wait()
        connection.close()

    thread = threading.Thread(target=hold)
    thread.start()
    is_held.wait()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


@pytest.fixture
def add_reference(transactional_db, exam, teacher, client_of):
    client = client_of(teacher)
    client.raise_request_exception = False
    yield lambda: client.post(
        reverse("teacher:add_reference", args=[exam.pk]), {"title": "講義", "text": "あ" * 90_000}
    )
    connection.close()  # With whatever the test set on it.


def test_a_lock_that_times_out_is_named(add_reference, exam):
    connection.cursor().execute("PRAGMA busy_timeout = 1" if connection.vendor == "sqlite" else "SET lock_timeout = 1")
    with held_by_another(exam):
        refused = add_reference()
    assert refused.status_code == 503 and "busy" in refused.text
    assert add_reference().status_code == 302


def test_a_full_disk_is_named(add_reference, exam):
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM").execute("PRAGMA max_page_count = 1")
    else:
        connection.cursor().execute(
            "CREATE FUNCTION pg_temp.no_room() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;"
            "CREATE TRIGGER no_room BEFORE INSERT ON exams_reference EXECUTE FUNCTION pg_temp.no_room()"
        )
    refused = add_reference()
    assert refused.status_code == 507 and "The disk is full" in refused.text
    assert not exam.references.exists()
