import pytest

from essaygrader.exams.essays import enrol
from essaygrader.exams.models import Exam
from essaygrader.marking.lifecycle import start_exam
from essaygrader.term.weeks import change_week
from tests.factories import make_prompt


@pytest.fixture
def course(teacher):
    return start_exam(teacher, title="環境論", mode=Exam.Mode.WEEKLY)


@pytest.fixture
def students(course):
    names = {"0011": "青木 葵", "0012": "石田 蓮", "0013": "上野 凛", "0014": "江口 湊"}
    return list(enrol(course, names, on_roster=True).values())


@pytest.fixture
def week(course, students, teacher):
    """Open for handing in, and marked from 1 to 5 for 10 points."""
    prompt = make_prompt(course, points=10)
    change_week(prompt, teacher, takes_hand_ins=True)
    return prompt
