"""Scanned papers after the marking."""

import json
import zipfile
from io import BytesIO

import pytest
from django.core.management import call_command
from pypdf import PdfReader

from essaygrader.exams.essays import save_essays
from essaygrader.intake.scans.images import answer_image
from essaygrader.intake.scans.models import Cut
from essaygrader.operations.backup import write_backup
from essaygrader.operations.restore import restore_backup
from essaygrader.results.exports.feedback_files import feedback_zip
from essaygrader.results.exports.folder import data_folder
from essaygrader.results.exports.tables import full_table
from tests.factories import rate
from tests.intake.scans.helpers import CODES, confirm
from tests.marking.helpers import url


@pytest.fixture
def marked(scanned, prompt, raters):
    prompt.essays.update(text="機械の読み違い", characters=7, is_unchecked=True)
    for rater in raters:
        rate(scanned[0], rater, 4)
    return scanned[0]


def test_a_feedback_sheet_shows_the_picture_and_never_an_unchecked_text(marked, exam, teacher, client_of):
    client, picture = client_of(teacher), url("rater:scan", marked.cuts.get().token)
    sheets = client.get(url("teacher:sheets", exam)).text
    assert (picture in sheets, "機械の読み違い" in sheets) == (True, False)
    assert picture not in client.get(url("teacher:sheets", exam), {"show": ""}).text


def test_papers_with_no_text_are_chosen_for_calibration_by_their_pictures(scanned, prompt, teacher, client_of):
    page = client_of(teacher).get(url("teacher:calibration_papers", prompt)).text
    assert [url("rater:scan", essay.cuts.get().token) in page for essay in scanned] == [True] * 3


def test_a_students_pdf_shows_the_picture_and_never_an_unchecked_text(marked, prompt, teacher):
    archive = zipfile.ZipFile(BytesIO(feedback_zip(prompt, teacher, False, None)))
    pages = PdfReader(BytesIO(archive.read(*archive.namelist()))).pages
    assert sum(len(page.images) for page in pages) == 1
    assert not any("読み違い" in page.extract_text() for page in pages)


def test_the_full_export_says_that_a_text_is_unchecked(marked, scanned, prompt, teacher):
    save_essays(prompt, {scanned[1].student: "校正済みの答案。", scanned[2].student: None}, teacher)
    assert [row[-1] for row in full_table([prompt], teacher)] == ["文字起こしの状態", "未校正", None, "文字起こしなし"]


def test_anonymised_data_holds_no_unchecked_text(marked, scanned, prompt, teacher):
    save_essays(prompt, {scanned[1].student: "校正済みの答案。"}, teacher)
    archive = zipfile.ZipFile(BytesIO(data_folder([prompt], teacher)))
    assert [json.loads(line)["text"] for line in archive.open("answers.jsonl")] == ["校正済みの答案。"]


def test_papers_that_wait_are_not_forgotten_before_locking(stack, exam, teacher, client_of):
    def reminders():
        pages = [client_of(teacher).get(url(name, exam)).text for name in ("teacher:exam", "teacher:final_check")]
        return "waiting to be imported (1)" in pages[0], "count as absent" in pages[1]

    confirm(stack, CODES[:2])
    assert reminders() == (True, True)
    confirm(stack, CODES[2:])
    assert reminders() == (False, False)


@pytest.mark.django_db(transaction=True)
def test_the_pictures_survive_a_backup(scanned):
    def pictures():
        return {cut.token: answer_image(cut).tobytes() for cut in Cut.objects.all()}

    before, backup = pictures(), BytesIO()
    write_backup(backup)
    call_command("flush", interactive=False, verbosity=0)
    restore_backup(BytesIO(backup.getvalue()))
    assert (len(before), pictures() == before) == (3, True)


def test_totals_ranks_and_the_lock_warn_of_papers_that_wait(stack, exam, teacher, client_of):
    def warnings():
        names = ("ranking", "cut_off", "gradebook", "disclosure", "settings")
        pages = [client_of(teacher).get(url(f"teacher:{name}", exam)).text for name in names]
        return ["count as absent" in page for page in pages]

    confirm(stack, CODES[:2])
    assert warnings() == [True] * 5
    confirm(stack, CODES[2:])
    assert warnings() == [False] * 5
