import pytest
from bs4 import BeautifulSoup

from essaygrader.results.figures import figure


def rows(response):
    found = BeautifulSoup(response.content, "html.parser").select(".gradebook tbody tr")
    return {row.th.text: [cell.text.strip() for cell in row.select("td.number")] for row in found}


def test_a_missing_essay_or_mark_gives_no_total(visit, exam, marked):
    found = rows(visit("gradebook", exam.pk))
    assert found["Full marks"] == ["20", "20", "40"]
    assert found["Class mean so far"] == ["8.17", "–", "–"]
    assert found["007"][:3] == ["Absent", "Absent", "–"]
    assert found["S0006"][:3] == ["Blank 0", "Not uploaded", "–"]


def test_sorting_and_searching(visit, exam, marked):
    exam.prompts.get(number=2).delete()
    totals = [(code, cells[1]) for code, cells in rows(visit("gradebook", exam.pk, sort="-total")).items()]
    assert totals[2:6] == [("S0003", "14.5"), ("S0001", "10"), ("S0006", "0"), ("007", "–")]
    assert list(rows(visit("gradebook", exam.pk, q="太郎", sort="--", page="x")))[2:] == ["007"]


@pytest.mark.parametrize(
    ("value", "shown"), [(None, "–"), (0, "0"), (100.0, "100"), (12.125, "12.13"), (2.675, "2.68")]
)
def test_figure(value, shown):
    assert figure(value) == shown
