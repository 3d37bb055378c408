"""What holds for every page."""

import pytest

from benchmarks.crawl import crawl
from benchmarks.essays import class_csv
from benchmarks.exams import client_of, new_exam, rate_all, run_jobs, upload
from essaygrader.accounts.models import Role

pytestmark = pytest.mark.django_db(transaction=True)


def visit(students, prompts):
    exam = new_exam(prompts, Role.ADMIN)
    upload(exam, class_csv(students, prompts))
    rate_all(exam)
    run_jobs()
    people = {"rater": exam.raters.earliest("pk").user, "admin": exam.teachers.get()}
    return {(who, page.name): page for who, user in people.items() for page in crawl(client_of(user))}


def test_every_link_works_and_no_page_needs_more_queries_for_a_larger_exam():
    small, large = visit(30, 2), visit(120, 4)
    assert len(large) > 30
    assert {key: page.status for key, page in large.items() if page.status >= 400} == {}
    pages = {key: page.queries for key, page in large.items() if not page.is_download}
    assert {key: queries for key, queries in pages.items() if queries > 30} == {}
    assert {key: queries for key, queries in pages.items() if key in small and queries > small[key].queries} == {}
