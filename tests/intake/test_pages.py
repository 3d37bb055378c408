from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Exam, Member
from essaygrader.formats.archives import Budget, File
from essaygrader.formats.tables import read_tables
from essaygrader.formats.writing import write_xlsx
from essaygrader.intake.models import Upload
from essaygrader.marking.models import Assignment
from tests.accessibility import assert_accessible
from tests.factories import make_user

CLASS = "学籍番号,解答\n001,<b>都市は暑い。</b>"


def test_only_the_exams_teachers_get_in(exam, upload, client_of, outsider, raters):
    urls = [reverse(name, args=[exam.pk]) for name in ("teacher:upload", "teacher:upload_template")]
    preview = upload(CLASS).url
    for user in (outsider, raters[0]):
        client = client_of(user)
        assert {send(url).status_code for url in [*urls, preview] for send in (client.get, client.post)} == {404}
    teammate = make_user("teammate", "teacher")
    add_member(exam, teammate, Member.Role.CO_TEACHER)
    assert [client_of(teammate).get(url).status_code for url in [*urls, preview]] == [200, 200, 302]


def test_essays_stay_text(upload):
    assert "<b>都市は暑い。</b>" in upload(CLASS).text


def test_a_refusal_is_translated_and_keeps_what_was_pasted(exam, teacher, client_of):
    pasted = '学籍番号\t解答\n001\t"都市は暑い。'
    url = reverse("teacher:upload", args=[exam.pk])
    page = client_of(teacher).post(url, {"pasted": pasted}, headers={"Accept-Language": "ja"}).text
    assert "2行目で始まる引用符" in page
    assert "都市は暑い。" in page
    assert not Upload.objects.exists()


@pytest.mark.parametrize("kind", Upload.Kind.values)
@pytest.mark.parametrize("junk", ["", "-1", "99", "²", "9" * 30, "\0"])
def test_junk_in_the_form_gives_a_page(essays, upload, kind, junk):
    page = upload("学籍番号,解答,理解力\nS0001,暑い。,3", kind=kind)
    for changes in (dict.fromkeys(page.fields(), junk), {"column-99": "value", "column-x": "id", "header_row": junk}):
        assert page.change(changes).response.status_code == 200


def test_a_cancelled_upload_goes_and_an_expired_one_is_refused(exam, upload):
    upload(CLASS).change({"cancel": ""})
    assert not Upload.objects.exists()
    page = upload(CLASS)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert "expired" in page.confirm().text
    assert not exam.students.exists()


def test_a_locked_exam_takes_nothing(exam, upload):
    page = upload(CLASS)
    Exam.objects.update(locked_at=timezone.now())
    assert page.confirm().response.status_code == 423
    assert not exam.students.exists()


@pytest.mark.parametrize("language", ["ja", "en"])
def test_templates_can_be_filled_in_and_uploaded(exam, prompt, essays, teacher, client_of, upload, language):
    def template(kind):
        url = reverse("teacher:upload_template", args=[exam.pk], query={"kind": kind})
        workbook = client_of(teacher).get(url, headers={"Accept-Language": language}).content
        return [row.cells for row in read_tables(File("a.xlsx", workbook), "ja", Budget())[0].rows]

    def send(kind, cells):
        header, *rows = template(kind)
        upload(write_xlsx({"A": [header, *(row + cells for row in rows)]}), "a.xlsx", kind=kind).confirm(
            kind == "essays"
        )

    send("roster", [])
    send("essays", ["書き直した答案である。"])
    send("scores", [1, 2, 3, 4])
    assert exam.students.filter(on_roster=True).count() == len(essays)
    assert {essay.text for essay in prompt.essays.all()} == {"書き直した答案である。"}
    assert Assignment.objects.confirmed().count() == 2 * len(essays)


def test_a_previews_queries_do_not_grow_with_the_class(essays, upload):
    counts = []
    for size in (3, 300):
        page = upload("id,text\n" + "".join(f"{n},都市は暑い。\n" for n in range(size)))
        with CaptureQueriesContext(connection) as queries:
            page.client.get(page.url)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 30


@pytest.mark.browser
def test_a_whole_class_of_files_in_the_browser(exam, prompt, teacher, page_of):
    page = page_of(teacher)
    page.goto(reverse("teacher:upload", args=[exam.pk]))
    names = [*(f"{n:05}_学生.txt" for n in range(150)), "写真.jpg"]
    files = [{"name": name, "mimeType": "text/plain", "buffer": "都市は暑い。".encode("cp932")} for name in names]
    page.get_by_label("ファイルをドロップ").set_input_files(files)
    page.get_by_role("button", name="内容を確認する").click()
    page.get_by_label("これらのファイルを除いて取り込む").check()
    assert_accessible(page)

    page.get_by_label("ファイルの本文").select_option("ignored")
    expect(page.get_by_role("button", name="取り込む")).to_be_disabled()
    page.get_by_label("ファイルの本文").select_option("value")
    page.get_by_role("button", name="取り込む").click()
    expect(page.get_by_text("新規150件")).to_be_visible()
    assert prompt.essays.count() == 150
