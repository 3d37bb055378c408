"""The tabs follow the job, and pages show and say only what fits the kind of exam."""

import re

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from benchmarks.crawl import crawl
from benchmarks.exams import upload
from essaygrader.exams.models import Exam
from essaygrader.exams.words import id_name_in
from essaygrader.marking.lifecycle import lock_exam, start_exam
from tests.factories import ANSWERS, add_essays, make_prompt, rate, run_jobs


@pytest.fixture
def client(client_of, teacher):
    japanese = client_of(teacher)
    japanese.cookies["django_language"] = "ja"
    return japanese


@pytest.fixture
def weekly(teacher):
    exam = start_exam(teacher, title="環境論", mode=Exam.Mode.WEEKLY)
    for _ in range(2):
        essays = add_essays(make_prompt(exam, question="ヒートアイランド現象とは何か。"), 4)
        for score, essay in enumerate(essays[:-1], 1):
            rate(essay, teacher, score)
    exam.students.update(name="林")
    run_jobs()
    return exam


def pages_of(client):
    """What links reach inside an exam, by view."""
    found = (page for page in crawl(client) if page.status == 200 and not page.is_download)
    inside = (page for page in found if ":" in page.name and page.name != "teacher:new_exam")
    return {page.name: BeautifulSoup(client.get(page.url).content, "lxml") for page in inside}


def test_every_teachers_page_stands_in_one_of_six_stages(client, essays):
    pages = {name: soup for name, soup in pages_of(client).items() if not name.startswith("rater:")}
    assert len(pages) > 20
    for name, soup in pages.items():
        assert [tab.text for tab in soup.select(".tabs a")] == ["準備", "答案", "採点", "結果", "返却", "設定"], name
        assert len(soup.select(".tabs [aria-current=true]")) == 1, name


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_class_with_one_rater_has_students_and_weeks_and_no_second_rater(client, weekly, teacher, is_locked):
    if is_locked:
        lock_exam(weekly, teacher)
    pages = pages_of(client)
    misfit = re.compile(r".{,12}(試験|受験者|(?<!設)問\d|1人目と2人目|要協議).{,12}")
    assert {name: found[0] for name, soup in pages.items() if (found := misfit.search(soup.main.text))} == {}
    assert all(word in pages["teacher:exam"].main.text for word in ("授業", "学生", "第1回"))


def test_a_formal_exam_has_candidates_and_questions_and_compares_its_raters(client, essays):
    pages = pages_of(client)
    assert all(word in pages["teacher:exam"].main.text for word in ("試験", "受験者", "問1"))
    assert "1人目と2人目" in pages["teacher:essays"].main.text


def test_methods_and_equations_are_on_the_researchers_page_alone(client, essays):
    run_jobs()
    technical = re.compile(r"（auto）|（式\d|BERT")
    assert [name for name, soup in pages_of(client).items() if technical.search(soup.main.text)] == ["teacher:methods"]


def test_a_classs_own_template_comes_back_to_the_right_weeks(client, weekly):
    table = f"学籍番号,氏名,第2回,第1回\nS9,森,{ANSWERS[0]['text']},{ANSWERS[1]['text']}\n"
    upload(weekly, table.encode())
    written = weekly.students.get(code="S9").essays.order_by("prompt__number").values_list("text", flat=True)
    assert (weekly.prompts.count(), list(written)) == (2, [ANSWERS[1]["text"], ANSWERS[0]["text"]])


def test_the_id_keeps_the_name_that_it_was_first_imported_under(client, exam, prompt):
    table = f"受験番号,氏名,解答\n0012,森,{ANSWERS[0]['text']}\n".encode()
    start = reverse("teacher:upload", args=[exam.pk])
    assert "<th>受験番号</th>" in client.post(start, {"files": SimpleUploadedFile("a.csv", table)}, follow=True).text
    upload(exam, table)
    upload(exam, f"整理番号,氏名,解答\n0013,林,{ANSWERS[1]['text']}\n".encode())
    urls = [reverse(f"teacher:{name}", args=[prompt.pk]) for name in ("essays", "add_essay")]
    urls += [reverse("teacher:gradebook", args=[exam.pk])]
    urls += [reverse("teacher:download", args=[exam.pk, kind, "csv"]) for kind in ("full", "gradebook", "ratings")]
    for url in urls:
        text = client.get(url).text
        assert ("受験番号" in text, "学籍番号" in text) == (True, False), url


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("受験番号", "受験番号"),
        ("1. あなたの受験番号を入力してください（半角）", "受験番号"),
        ("学生ＩＤ", "学生ID"),
        ("Candidate number", "Candidate number"),
        *((usual, "") for usual in ("学籍番号", "Student ID", "student_id", "ID", "メールアドレス", "")),
    ],
)
def test_the_ids_name_is_taken_out_of_its_header(header, name):
    assert id_name_in(header) == name
