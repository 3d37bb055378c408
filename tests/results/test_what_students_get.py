"""What reaches a student, in what order they are listed, and whether their points can be checked."""

import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.ordering import natural
from essaygrader.marking.decisions import decide, deduct
from essaygrader.marking.rubric_changes import change_rubric
from essaygrader.results.figures import unrounded
from tests.factories import rate
from tests.marking.helpers import by_axis, save, seat, url

NOTE, FEEDBACK = "ボーダーか。", "根拠が明確です。"


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def essay(client_of, essays, raters):
    scores = by_axis(essays[0], 5, 3, 3, 3)
    save(client_of(raters[0]), seat(essays[0], raters[0]), scores, comment=NOTE, feedback=FEEDBACK)
    return essays[0]


def printed(client, essay):
    page = client.get(url("teacher:sheets", essay.prompt.exam)).text
    return [text for text in (NOTE, FEEDBACK, "見直しました") if text in page]


def table(client, exam, kind):
    return list(
        csv.DictReader(io.StringIO(client.get(url("teacher:download", exam, kind, "csv")).content.decode("utf-8-sig")))
    )


def test_only_the_comment_for_the_student_is_printed_and_only_once_it_counts(client, teacher, raters, essay):
    rate(essay, raters[1], 1)
    assert printed(client, essay) == []
    rate(essay, raters[1], 4)
    assert printed(client, essay) == [FEEDBACK]
    decide(essay, by_axis(essay, 5, 5, 5, 5), NOTE, teacher, feedback="見直しました")
    assert printed(client, essay) == ["見直しました"]


def test_a_teacher_can_release_a_note_and_take_it_back(client, exam, raters, essay):
    rate(essay, raters[1], 4)
    path = url("teacher:notes", exam)
    [(_outcome, _mark, name, _released)] = client.get(path).context["page"]
    client.post(path, {"shown": name, "release": name})
    assert printed(client, essay) == [NOTE, FEEDBACK]
    assert "changed meanwhile" in client.post(path, {"shown": name}, follow=True).text
    client.post(path, {"shown": client.get(path).context["page"][0][2]})
    assert printed(client, essay) == [FEEDBACK]


def test_points_come_with_their_sum(client, exam, prompt, teacher, raters, essay):
    rate(essay, raters[1], [4, 3, 3, 3])
    change_rubric(exam, None, [replace(exam.axes[0], weight=2), *exam.axes[1:]], teacher)
    change_prompt(prompt, teacher, points=50)
    deduct(essay, 2, "字数超過", teacher)
    working = "(4.5 × 2 + 3 + 3 + 3) × 50 ÷ 25 − 2 = 34"
    assert table(client, exam, "gradebook")[0]["Q1 How the points add up"] == working
    for page in (url("teacher:sheets", exam), url("teacher:essay", essay)):
        assert working in client.get(page).text
    for page in (url("teacher:gradebook", exam), url("teacher:essays", prompt)):
        assert "(Deduction −2)" in client.get(page).text


def test_a_machines_value_never_seems_to_round_to_another_score():
    assert [unrounded(3.47, 3), unrounded(3.5, 4), unrounded(2.52, 3)] == ["3.4", "3.5", "2.5"]


def test_ids_are_in_a_registers_order_everywhere(client, exam, prompt, teacher):
    codes = ["1-2-1", "1-2-2", "1-2-10", "1-10-1"]
    students = enrol(exam, dict.fromkeys(sorted(codes), ""))
    save_essays(prompt, dict.fromkeys(students.values(), "都市の気温が高くなる。"), teacher)
    for kind in ("full", "gradebook"):
        assert [row["Student ID"] for row in table(client, exam, kind)] == codes
    for page in (url("teacher:gradebook", exam), url("teacher:essays", prompt), url("teacher:sheets", exam)):
        assert list(dict.fromkeys(re.findall(r">(1-\d+-\d+)<", client.get(page).text))) == codes


@given(st.lists(st.tuples(st.integers(0, 120), st.integers(0, 120)), unique=True), st.lists(st.text(max_size=8)))
def test_numbers_in_ids_sort_by_value_and_any_ids_can_be_sorted(pairs, others):
    codes = [f"A{first}-{second}" for first, second in sorted(pairs)]
    assert [code for code in sorted(others + sorted(codes), key=natural) if code in codes and code not in others] == [
        code for code in codes if code not in others
    ]
