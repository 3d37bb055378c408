import io

import pytest
from django.urls import reverse
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.factories import ANSWERS, add_essays, make_prompt, run_jobs

pytestmark = pytest.mark.browser


def test_the_table_refreshes_when_scores_arrive_and_keeps_what_is_being_typed(page_of, teacher, prompt, marked):
    page = page_of(teacher)
    page.goto(reverse("teacher:essays", args=[prompt.pk], query={"status": "final"}))
    page.get_by_role("searchbox").fill("入力中")
    expect(page.locator("#essays .machine b")).to_have_count(0)
    run_jobs()
    expect(page.locator("#essays .machine b")).to_have_count(2)
    expect(page.locator("#headline")).to_contain_text("n = 2")
    expect(page.get_by_role("searchbox")).to_have_value("入力中")


def test_each_sheet_is_one_page_unless_that_would_cut_it(page_of, teacher, exam):
    def essay(length):
        return "".join(answer["text"] for answer in ANSWERS * 2)[:length] + "END"

    for _ in range(3):
        add_essays(make_prompt(exam), [essay(100), essay(600), essay(1200), essay(4000)])
    page = page_of(teacher, viewport={"width": 390, "height": 800})
    page.goto(reverse("teacher:sheets", args=[exam.pk]))
    expect(page.locator("#overlong span")).to_have_text("S0004")
    assert page.locator(".sheets").evaluate("sheets => sheets.scrollWidth") <= 390
    pages = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages]
    assert [f"S000{number}" in text for number, text in enumerate(pages[:4], 1)] == [True] * 4
    assert "".join("".join(pages).split()).count("END") == 12
