import pytest

from essaygrader.exams.essays import enrol
from essaygrader.intake.scans.models import Area
from tests.intake.scans.helpers import CODES, NAME, answer_area, confirm, draw, front, scan


@pytest.fixture(autouse=True)
def _no_model_but_the_recogniser(monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_ENCODER", "off")
    monkeypatch.setenv("ESSAYGRADER_ENTAILMENT", "off")


@pytest.fixture
def roster(exam):
    return enrol(exam, dict(zip(CODES, ["青木 花", "井上 翔", "上田 葵"], strict=True)), on_roster=True)


@pytest.fixture
def stack(exam, prompt, roster):
    """Three papers of one page, whose ids are left for a person to read."""
    return draw(scan(exam, list(map(front, range(3)))), Area(side=0, kind="hidden", box=NAME), answer_area(prompt))


@pytest.fixture
def scanned(stack, prompt):
    confirm(stack, CODES)
    return list(prompt.essays.order_by("student__code"))
