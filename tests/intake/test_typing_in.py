import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from essaygrader.exams.essays import enrol
from essaygrader.history.models import Action, Event
from tests.factories import rate


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


def correct(client, essay, **changes):
    fields = {"code": essay.student.code, "name": essay.student.name, "text": essay.text, "revision": essay.revision}
    return client.post(reverse("teacher:edit_essay", args=[essay.pk]), fields | changes, follow=True)


def test_a_typed_essay_is_kept_as_written_and_given_to_both_raters(client, prompt):
    client.post(
        reverse("teacher:add_essay", args=[prompt.pk]), {"code": "００１２", "text": "　𠮷田は●と\r\n書いた。\r\n"}
    )
    essay = prompt.essays.get()
    assert (essay.student.code, essay.text, essay.characters) == ("0012", "　𠮷田は●と\n書いた。", 10)
    assert essay.assignments.count() == 2


def test_a_blank_paper_needs_no_rater(client, prompt):
    client.post(reverse("teacher:add_essay", args=[prompt.pk]), {"code": "1", "text": "　　"})
    essay = prompt.essays.get()
    assert (essay.characters, essay.assignments.count()) == (0, 0)


def test_typing_in_never_replaces_an_essay(client, prompt, essays):
    response = client.post(reverse("teacher:add_essay", args=[prompt.pk]), {"code": "S0001", "text": "別の答案。"})
    assert "already has an essay" in response.text
    assert prompt.essays.get(student__code="S0001").text == essays[0].text


def test_a_correction_keeps_the_marks_and_tells_the_teacher(client, essays, raters):
    rate(essays[0], raters[0], 4)
    assert "Keep the marks" in correct(client, essays[0], text="直した答案である。").text
    assert essays[0].assignments.confirmed().count() == 1
    event = Event.objects.get(action=Action.ESSAY_CORRECTED)
    assert (event.essay_id, event.before, event.after) == (essays[0].pk, essays[0].text, "直した答案である。")


def test_a_second_tab_cannot_silently_undo_a_correction(client, essays):
    correct(client, essays[0], text="先の訂正。")
    assert "meanwhile" in correct(client, essays[0], text="後の訂正。").text
    essays[0].refresh_from_db()
    assert essays[0].text == "先の訂正。"


def test_correcting_a_mistyped_id_moves_the_essay_with_its_marks(client, exam, essays, raters):
    essay = essays[0]
    rate(essay, raters[0], 4)
    assert "already has an essay" in correct(client, essay, code="S0002").text
    correct(client, essay, code="S0099")
    essay.refresh_from_db()
    assert (str(essay.student), essay.assignments.confirmed().count()) == ("S0099 受験者0001", 1)
    assert not exam.students.filter(code="S0001").exists()


def test_a_deleted_essay_leaves_its_text_in_the_history(client, prompt, essays):
    client.post(reverse("teacher:delete_essay", args=[essays[0].pk]))
    assert prompt.essays.count() == prompt.exam.students.count() == 5
    assert Event.objects.get(action=Action.ESSAY_DELETED).before == essays[0].text


@pytest.mark.parametrize(
    ("typed", "answer", "author", "renamings"),
    [
        (("001", "太田 蓮"), "same", "001 田中 美咲", 0),
        (("001", "太田 蓮"), "rename", "001 太田 蓮", 1),
        (("001", "太田 蓮"), "=002", "002 太田 蓮", 0),
        (("001", "西村 葵"), "new", "001(2) 西村 葵", 0),
        (("1", ""), "=001", "001 田中 美咲", 0),
        (("777", "西村 葵"), "new", "777 西村 葵", 0),
    ],
)
def test_typing_asks_whose_essay_it_is_as_an_upload_does(client, exam, prompt, typed, answer, author, renamings):
    enrol(exam, {"001": "田中 美咲", "002": "太田 蓮"}, on_roster=True)
    url, fields = reverse("teacher:add_essay", args=[prompt.pk]), {"code": typed[0], "name": typed[1], "text": "暑い。"}
    asked = BeautifulSoup(client.post(url, fields).content, "lxml")
    question = asked.select_one("select[name^=student-]")["name"]
    assert "暑い。" in asked.textarea.text
    client.post(url, fields | {question: ""})
    assert not prompt.essays.exists()
    client.post(url, fields | {question: answer})
    assert str(prompt.essays.get().student) == author
    assert Event.objects.filter(action=Action.STUDENT_CHANGED).count() == renamings


def test_a_name_can_be_spelled_otherwise_without_a_question(client, essays):
    correct(client, essays[0], name="受験者 0001")
    event = Event.objects.get(action=Action.STUDENT_CHANGED)
    assert (event.before, event.after) == ("S0001 受験者0001", "S0001 受験者 0001")
