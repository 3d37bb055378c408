"""What holds for every page."""

import pytest

from benchmarks.crawl import crawl
from benchmarks.essays import class_csv
from benchmarks.exams import client_of, new_exam, rate_all, run_jobs, upload
from essaygrader.accounts.models import Role
from tests.accessibility import assert_accessible

pytestmark = pytest.mark.django_db(transaction=True)


def visit(students, prompts):
    """Each page that a rater and an admin can reach, with who reached it."""
    exam = new_exam(prompts, Role.ADMIN)
    upload(exam, class_csv(students, prompts))
    rate_all(exam)
    run_jobs()
    people = {"rater": exam.raters.earliest("pk").user, "admin": exam.teachers.get()}
    return {(who, page.name): (user, page) for who, user in people.items() for page in crawl(client_of(user))}


def test_every_link_works_and_no_page_needs_more_queries_for_a_larger_exam():
    small, large = visit(30, 2), visit(120, 4)
    assert len(large) > 30
    assert {key: page.status for key, (_, page) in large.items() if page.status >= 400} == {}
    pages = {key: page.queries for key, (_, page) in large.items() if not page.is_download}
    assert {key: queries for key, queries in pages.items() if queries > 30} == {}
    assert {key: queries for key, queries in pages.items() if key in small and queries > small[key][1].queries} == {}


@pytest.mark.browser
def test_every_page_is_accessible_and_fits_a_tablet_and_a_phone(page_of):
    windows, too_wide = {}, []
    for user, page in visit(35, 2).values():
        if page.status == 200 and not page.is_download:
            if user not in windows:
                windows[user] = page_of(user)
            windows[user].goto(page.url)
            for width in (320, 820):
                windows[user].set_viewport_size({"width": width, "height": 1180})
                if windows[user].evaluate("document.documentElement.scrollWidth") > width:
                    too_wide.append((page.url, width))
            assert_accessible(windows[user])
    assert (len(windows), too_wide) == (2, [])
