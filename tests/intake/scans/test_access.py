"""Who is sent which pixels."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.crawl import crawl
from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Member
from essaygrader.handwriting.imaging import from_jpeg
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.anchors import pin_anchor
from tests.factories import make_user, rate
from tests.intake.scans.helpers import CODES
from tests.marking.helpers import seat, url


def status(client, essay):
    return client.get(url("rater:scan", essay.cuts.get().token)).status_code


def test_a_rater_is_sent_the_answer_area_and_nothing_that_names_the_student(scanned, stack, raters, client_of):
    client, cut = client_of(raters[0]), scanned[0].cuts.get()
    screen = client.get(url("rater:mark", seat(scanned[0], raters[0]).token)).text
    assert url("rater:scan", cut.token) in screen
    assert not any(each in screen for each in (CODES[0], "青木", "scan.pdf", "scanned-pages"))
    picture = client.get(url("rater:scan", cut.token))
    assert "no-store" in picture["Cache-Control"]
    assert from_jpeg(picture.content).shape[0] == pytest.approx(0.63 * 2400, abs=3)
    assert client.get(url("teacher:page_picture", cut.page)).status_code == 404


def test_others_see_a_paper_only_when_it_is_disputed_or_an_anchor(scanned, exam, teacher, raters, client_of):
    for rater, score in zip(raters, (1, 5), strict=True):
        rate(scanned[0], rater, score)
        rate(scanned[1], rater, 3)
    third, late = make_user("third"), make_user("late")
    add_rater(exam, third, teacher, marks_essays=False, settles_disputes=True)
    add_rater(exam, late, teacher)
    assert [status(client_of(third), essay) for essay in scanned] == [200, 404, 404]
    assert [status(client_of(late), essay) for essay in scanned[:2]] == [404, 404]
    pin_anchor(scanned[1], scanned[1].prompt.axes[0], 3, "", teacher)
    assert [status(client_of(late), essay) for essay in scanned[:2]] == [404, 200]
    screen = client_of(raters[0]).get(reverse("rater:mark", args=[scanned[0].assignments.get(rater=raters[0]).token]))
    assert str(scanned[1].cuts.first().token) in screen.text


def test_an_assistant_is_offered_only_pages_that_they_may_open(scanned, exam, client_of):
    add_member(exam, assistant := make_user("assistant"), Member.Role.ASSISTANT)
    pages = {page.name: page.status for page in crawl(client_of(assistant))}
    assert set(pages.values()) <= {200, 302}
    assert {"teacher:proofread", "teacher:scan_areas", "teacher:imported_scans"} <= pages.keys()


def test_the_teachers_pages_need_few_queries(scanned, stack, teacher, client_of):
    client = client_of(teacher)
    pages = [url(f"teacher:{name}", stack) for name in ("stack", "scan_areas", "scan_pages", "imported_scans")]
    pages += [url("teacher:scans", stack.exam), url("teacher:proofread", scanned[0]), url("teacher:essay", scanned[0])]
    for page in pages:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        assert len(queries) <= 30, page
