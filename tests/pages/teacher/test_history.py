from dataclasses import replace

import pytest

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import delete_essay, save_essays
from essaygrader.marking.lifecycle import change_settings
from essaygrader.marking.rubric_changes import change_rubric
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.marking.helpers import url


@pytest.fixture
def latest(client_of, teacher, exam):
    return lambda: [change[:3] for change in client_of(teacher).get(url("teacher:history", exam)).context["rows"][0][2]]


def test_changes_are_told_in_words(latest, exam, prompt, essays, raters, teacher):
    axes = [replace(axis, name=axis.key[0]) for axis in exam.axes]
    change_rubric(exam, None, axes, teacher)
    assert latest()[0] == ("c: Name of the axis", exam.axes[0].name, "c")
    rate(essays[0], raters[0], 3)
    rate(essays[0], raters[0], [4, 3, 3, 3], "見直した")
    assert latest() == [("Scores", "c 3 / l 3 / v 3 / w 3", "c 4 / l 3 / v 3 / w 3"), ("Private note", "", "見直した")]
    change_settings(exam, teacher, blind=False, language="en")
    assert {change[1:] for change in latest()} == {("Yes", "No"), ("Japanese", "English")}
    change_prompt(prompt, teacher, synonyms=[["車", "自動車"]])
    assert latest() == [("Synonyms", "", "車, 自動車")]


def test_a_correction_shows_what_differs(latest, prompt, teacher):
    [essay] = add_essays(prompt, ["あ" * 60 + "誤" + "い" * 60])
    save_essays(prompt, {essay.student: essay.text.replace("誤", "正")}, teacher)
    assert latest() == [("", "誤", "正")]


def test_marks_stay_hidden_from_a_teacher_who_has_yet_to_mark(client_of, teacher, raters):
    exam = make_exam(teacher, [teacher, raters[0]])
    essays = add_essays(make_prompt(exam), 3)
    for essay, comment in zip(essays, ("一つ目", "二つ目", "三つ目"), strict=True):
        rate(essay, raters[0], 5, comment)
    rate(essays[0], teacher, 4)
    delete_essay(essays[2], teacher)
    page = client_of(teacher).get(url("teacher:history", exam)).text
    assert [comment in page for comment in ("一つ目", "二つ目", "三つ目")] == [True, False, False]


def test_filters_work_and_garbage_filters_nothing(client_of, teacher, exam, essays, raters):
    for essay in essays[:2]:
        rate(essay, raters[0], 3)

    def count(**query):
        return len(client_of(teacher).get(url("teacher:history", exam), query).context["rows"])

    assert [count(action="rated"), count(q="s0002"), count(essay=essays[0].pk), count(essay=10**30)] == [2, 1, 1, 0]
    assert count(action="x", essay="x", page="x", q="\0") == count()
