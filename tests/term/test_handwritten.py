"""A week whose answers were written on paper."""

import pytest
from django.urls import reverse

from essaygrader.exams.essays import save_essays
from essaygrader.intake.models import LastImport
from essaygrader.intake.undo import obstacle
from essaygrader.term.returning import return_essays
from tests.handwriting.sheets import shade
from tests.intake.scans.helpers import answer_area, confirm, draw, scan
from tests.term.helpers import Phone, mark, write


@pytest.fixture
def papers(course, week, students):
    stack = draw(scan(course, [shade(240, (400, 300))] * 2), answer_area(week))
    confirm(stack, [student.code for student in students[:2]])
    return [student.essays.get() for student in students[:2]]


def test_a_student_sees_their_own_paper_once_it_is_returned(papers, week, students, teacher):
    phone = Phone(students[0])
    own, others = (reverse("student:picture", args=[phone.link.pk, each.cuts.get().token]) for each in papers)

    def seen():
        return own in phone.get(week).text, phone.client.get(own).status_code, phone.client.get(others).status_code

    for student in students[:2]:
        mark(week, student, 3)
    assert seen() == (False, 404, 404)
    return_essays(week, False, teacher)
    assert seen() == (True, 200, 404)


def test_an_answer_that_replaces_a_blank_paper_is_not_shown_with_its_picture(papers, week, students, teacher):
    save_essays(week, {students[0]: "仮"}, teacher)
    save_essays(week, {students[0]: ""}, teacher)
    write(week, students[0], "あとから書いた答案。")
    assert [each.cuts.count() for each in papers] == [0, 1]


def test_an_import_is_not_undone_from_under_a_scan(course, week, students, upload):
    upload("学籍番号,第1回\n0011,入力した答案。\n").confirm(tick=True)
    confirm(draw(scan(course, [shade(240, (400, 300))]), answer_area(week)), ["0011"])
    assert "edited since" in obstacle(LastImport.objects.get())


def test_a_cell_with_only_a_space_does_not_make_an_untranscribed_paper_blank(papers, week, students, upload):
    upload("学籍番号,第1回\n0011,\u3000\n0013,入力した答案。\n").confirm(tick=True)
    assert [student.essays.get().characters for student in students[:3]] == [None, None, 7]


def test_grades_warn_of_papers_that_wait_and_would_count_as_not_handed_in(course, week, teacher, client_of):
    scan(course, [shade(240, (400, 300))])
    for name in ("teacher:gradebook", "teacher:registrar"):
        assert "count as absent" in client_of(teacher).get(reverse(name, args=[course.pk])).text
