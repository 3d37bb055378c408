import io
import zipfile

import pypdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays, use_as_model_answer
from essaygrader.exams.models import Prompt
from essaygrader.intake.models import LastImport
from essaygrader.intake.undo import undo_import
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.operations.restore import restore_backup
from essaygrader.term.changes import changes_between
from essaygrader.term.handing_in import RefusedError
from essaygrader.term.returning import return_essays, withdraw_essays
from essaygrader.term.weeks import change_week
from tests.marking.helpers import url
from tests.operations.test_backup import empty_the_installation, take_backup
from tests.term.helpers import Phone, answer_of, in_hours, mark, write

TEXT = "　舗装が熱をためる。\n髙い<b>ビル</b>も𠮷い😀。"
SAID = {
    "comment": "内部メモ",
    "feedback": "排熱も書こう。",
    "remarks": [{"start": 4, "quote": "熱", "text": "何の熱？"}],
}


def with_scheme(week, first=3):
    points = [
        {"key": "a", "name": "蓄熱", "description": "地表が熱をためる。", "points": first},
        {"key": "b", "description": "人工排熱が多い。", "points": 2},
    ]
    Prompt.objects.filter(pk=week.pk).update(own_scheme={"key_points": points, "uses_rubric": False}, points=None)


@pytest.fixture
def marked(week, students):
    with_scheme(week)
    write(week, students[0], TEXT)
    mark(week, students[0], {"a": 2, "b": 0}, **SAID)
    write(week, students[1], "ほかの学生の答案。")
    return week


def test_a_student_sees_only_what_is_returned_and_only_while_it_is(marked, students, teacher):
    phone, secrets = Phone(students[0]), ["内部メモ", "teacher", "ほかの学生", "石田"]
    feedback, key = (
        ["3 / 5", "排熱も書こう。", "何の熱？", "<mark>熱</mark>"],
        ["人工排熱が多い。", marked.model_answers[0]],
    )

    def shown():
        pages = phone.get().text + phone.get(marked).text
        return [words for words in (*secrets, *feedback, *key, "蓄熱") if words in pages.replace("Your teacher", "")]

    assert shown() == []
    return_essays(marked, False, teacher)
    assert shown() == feedback
    return_essays(marked, True, teacher)
    assert shown() == feedback + key
    withdraw_essays(marked, teacher)
    assert shown() == []


def test_an_essay_that_is_marked_later_waits_and_gets_no_model_answer(marked, students, teacher, course):
    return_essays(marked, True, teacher)
    mark(marked, students[1], {"a": 2, "b": 2})
    for student in students[1:3]:
        page = Phone(student).get(marked).text
        assert ("5 / 5" in page, marked.model_answers[0] in page) == (False, False)
    lock_exam(course, teacher)
    assert return_essays(marked, True, teacher) == 1
    assert "5 / 5" in Phone(students[1]).get(marked).text


def test_an_essay_that_replaces_a_returned_blank_waits_to_be_returned_itself(week, students, teacher):
    save_essays(week, {students[0]: "", students[1]: ""}, teacher)
    assert return_essays(week, False, teacher) == 2
    save_essays(week, {students[0]: "あとから届いた答案。"}, teacher)
    write(week, students[1], "あとから書いた答案。")

    def shown():
        return ["8 / 10" in Phone(student).get(week).text for student in students[:2]]

    for student in students[:2]:
        mark(week, student, 4)
    assert shown() == [False, False]
    assert (return_essays(week, False, teacher), shown()) == (2, [True, True])


def test_classmates_never_read_an_essay_that_was_a_model_answer_until_it_was_revised(marked, students, teacher):
    change_week(marked, teacher, most_attempts=2)
    mark(marked, students[1], {"a": 2, "b": 2})
    use_as_model_answer(marked.essays.get(student=students[1]), True, teacher)
    return_essays(marked, True, teacher)
    revision = Prompt.objects.get().revision
    write(marked, students[1], "次の答案。")
    assert "ほかの学生" not in Phone(students[0]).get(marked).text
    assert Prompt.objects.get().revision > revision


def test_each_attempt_keeps_its_own_marks_and_the_last_or_the_best_counts(marked, students, teacher):
    student = students[0]
    change_week(marked, teacher, most_attempts=2, deadline=in_hours(1))
    with pytest.raises(RefusedError):
        write(marked, student, "返却の前。")
    return_essays(marked, False, teacher)
    write(marked, student, "室外機が熱を出す。")
    answer = answer_of(marked, student)
    assert (answer.number, answer.points, answer.outcome.corrected_since_marked) == (2, None, False)
    mark(marked, student, {"a": 0, "b": 2})
    page = Phone(student).get(marked).text
    assert ("3 / 5" in page, "排熱も書こう。" in page, "2 / 5" in page, "内部メモ" in page) == (
        True,
        True,
        False,
        False,
    )
    assert answer_of(marked, student).points == 2
    change_week(marked, teacher, counted="best")
    assert answer_of(marked, student).points == 3
    with_scheme(marked, first=6)
    assert answer_of(marked, student).points == 6
    return_essays(marked, False, teacher)
    with pytest.raises(RefusedError):
        write(marked, student, "三度目。")


def test_an_attempt_keeps_its_share_when_the_rubric_no_longer_fits_it(week, students, teacher):
    change_week(week, teacher, most_attempts=2, counted="best")
    write(week, students[0], "最初の答案。")
    mark(week, students[0], 4)
    return_essays(week, False, teacher)
    write(week, students[0], "次の答案。")
    with_scheme(week)
    change_prompt(week, teacher, points=20)
    mark(week, students[0], {"a": 0, "b": 2})
    assert answer_of(week, students[0]).points == 16
    assert "16 / 20" in Phone(students[0]).get(week).text


def test_an_import_asks_whether_another_text_is_a_new_attempt(marked, students, teacher, upload):
    change_week(marked, teacher, most_attempts=2, counted="best", deadline=in_hours(1))
    table = "提出日時,学籍番号,第1回\n2099/01/01 9:00,0011,書き直した答案。\n"
    preview = upload(table).confirm(tick=True)
    assert (len(preview.questions), marked.essays.get(student=students[0]).text) == (1, TEXT)
    preview.answer("revising", "attempts").confirm()
    upload(table).confirm()
    mark(marked, students[0], {"a": 0, "b": 0})
    answer = answer_of(marked, students[0])
    assert ([each.text for each in answer.earlier], answer.points, answer.late_at) == ([TEXT], 3, None)


def test_undoing_a_correction_leaves_the_attempt_that_has_followed_it(marked, students, teacher, upload):
    upload("学籍番号,第1回\n0011,訂正した答案。\n").confirm(tick=True)
    change_week(marked, teacher, most_attempts=2)
    return_essays(marked, False, teacher)
    write(marked, students[0], "書き直した答案。")
    undo_import(marked.exam, str(LastImport.objects.get().pk), teacher)
    assert marked.essays.get(student=students[0]).text == "書き直した答案。"


def test_a_link_and_what_it_shows_survive_a_restore(marked, students, teacher, transactional_db, settings):
    change_week(marked, teacher, most_attempts=2, practice_tries=1)
    return_essays(marked, False, teacher)
    write(marked, students[0], "書き直した答案。")
    phone = Phone(students[0])
    phone.send(marked, "下書き。", practise="")
    backup = take_backup()
    empty_the_installation()
    settings.SECRET_KEY = "another installation's"
    restore_backup(io.BytesIO(backup))
    assert all(words in phone.get(marked).text for words in ("書き直した答案。", "排熱も書こう。"))


@given(*[st.text("あいう、。\n", max_size=40)] * 2)
def test_changes_give_back_both_texts_and_leave_the_same_unmarked(before, after):
    changes = changes_between(before, after)
    assert ["".join(text for text, _ in pieces) for pieces in changes] == [before, after]
    assert len({"".join(text for text, is_changed in pieces if not is_changed) for pieces in changes}) == 1


def test_only_the_words_that_changed_are_marked():
    changes = changes_between("都市では舗装が熱をためる。夜も暑い。", "都市ではビルと道路が熱をためる。夜も暑い。")
    assert [[text for text, is_changed in pieces if is_changed] for pieces in changes] == [["舗装"], ["ビルと道路"]]


def test_a_pdf_has_the_feedback_and_its_font_and_no_secret(marked, teacher, client_of):
    archive = zipfile.ZipFile(io.BytesIO(client_of(teacher).post(url("teacher:feedback_files", marked)).content))
    assert archive.namelist() == ["0011_青木-葵.pdf"]
    [page] = pypdf.PdfReader(io.BytesIO(archive.read("0011_青木-葵.pdf"))).pages
    text = page.extract_text()
    assert all(
        words in text for words in ("3 / 5", "髙い<b>ビル</b>も吉い〓", "何の熱？", "排熱も書こう。", "× Key point 2")
    )
    assert not any(words in text for words in ("内部メモ", "teacher", "人工排熱が多い"))
    fonts = [each.get_object() for each in page["/Resources"]["/Font"].values()]
    assert any("/FontFile2" in font["/FontDescriptor"] for font in fonts if "IPAex" in font["/BaseFont"])


def test_moodles_worksheet_names_the_files_and_nobody_is_dropped_unasked(marked, students, teacher, client_of):
    mark(marked, students[1], {"a": 0, "b": 0})

    def send(**fields):
        worksheet = SimpleUploadedFile("a.csv", "ID,氏名,IDナンバー,評点\n参加者 77,青木 葵,0011,\n".encode())
        return client_of(teacher).post(url("teacher:feedback_files", marked), {"worksheet": worksheet, **fields})

    assert "0012" in send().context["problem"]
    names = zipfile.ZipFile(io.BytesIO(send(leave_out="on").content)).namelist()
    assert names == ["青木-葵_77_assignsubmission_file_feedback-1.pdf"]
