import io
import json
import zipfile
from urllib.parse import unquote

import pytest
from django.urls import reverse
from django.utils import timezone, translation
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from essaygrader.exams.masking import Masker
from essaygrader.exams.models import Exam
from essaygrader.exams.rubric import Axis, stored
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Decision
from essaygrader.results.exports import files
from essaygrader.results.exports.tables import gradebook_table
from essaygrader.results.rows import ListedStudent
from scoring.evaluation.folder import read_folder
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.results.helpers import AWKWARD, read_csv

pytestmark = pytest.mark.usefixtures("english_rubric")

FILES = [(kind, extension) for kind, export in files.EXPORTS.items() for extension in export.extensions]


def sheets_of(response):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(response.content))
    return [workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names]


def folder_of(response, path):
    zipfile.ZipFile(io.BytesIO(response.content)).extractall(path)
    return read_folder(path)


def test_the_full_csv_has_everything(visit, exam, marked):
    run_jobs()
    response = visit("download", exam.pk, "full", "csv")
    assert response.content.startswith(b"\xef\xbb\xbf")
    rows = {row["Student ID"]: row for row in read_csv(response) if row["Prompt"] == "Q1"}
    assert all(None not in (*row, *row.values()) for row in rows.values())
    agreed, decided = rows["S0001"], rows["S0003"]
    assert agreed["Essay"] == f"'{AWKWARD}"
    columns = ("Rater 1", "Rater 2", "Final score", "Before rounding")
    assert [agreed[f"Logic {column}"] for column in columns] == ["2", "3", "3", "2.5"]
    assert (agreed["Rater 2 Name"], agreed["Rater 2 Comment"]) == ("rater-2", "agreedへの所見3")
    assert (agreed["Comprehension Machine score"], agreed["Scoring method"]) == ("1", "wdmidf")
    assert (decided["Reason for the decision"], decided["Decider was a rater"]) == ("根拠が十分", "Yes")
    assert (decided["Points earned"], decided["Reason for the deduction"]) == ("14.5", "提出遅れ")
    assert [(rows[code]["Status"], rows[code]["Points earned"]) for code in ("S0005", "S0006", "007")] == [
        ("Unmarked", ""),
        ("Blank", "0"),
        ("Absent", ""),
    ]


def test_xlsx_keeps_zeros_and_text_as_written(visit, exam, marked):
    [[header, absent, agreed, *_]] = sheets_of(visit("download", exam.pk, "full", "xlsx"))
    assert absent[header.index("Student ID")] == "007"
    assert agreed[header.index("Essay")] == AWKWARD


def test_a_table_too_long_for_one_sheet_goes_on_to_the_next(visit, exam, marked, monkeypatch):
    [whole] = sheets_of(visit("download", exam.pk, "ratings", "xlsx"))
    monkeypatch.setattr(files, "ROWS_PER_SHEET", 20)
    first, second = sheets_of(visit("download", exam.pk, "ratings", "xlsx"))
    assert (first + second[1:], second[0]) == (whole, whole[0])


def test_the_gradebook_gives_a_total_only_when_nothing_is_missing(visit, exam, marked):
    assert {row["Total"] for row in read_csv(visit("download", exam.pk, "gradebook", "csv"))} == {""}
    exam.prompts.get(number=2).delete()
    rows = read_csv(visit("download", exam.pk, "gradebook", "csv"))
    assert [row["Total"] for row in rows] == ["", "10", "", "14.5", "", "", "0", "", ""]
    assert [row["Q1 Writing"] for row in rows] == ["", "3", "", "4", "", "", "", "", ""]


def test_ratings_have_a_row_for_each_score_given(visit, exam, marked, raters):
    rate(marked["decided"], raters[0], [2, 1, 1, 1])
    rows = read_csv(visit("download", exam.pk, "ratings", "csv"))
    assert len(rows) == 8 * 4
    decided = [row for row in rows if (row["Student ID"], row["Axis"]) == ("S0003", "Comprehension")]
    assert [(row["Role"], row["Score"]) for row in decided] == [("Rater 1", "2"), ("Rater 2", "4"), ("Decision", "4")]
    assert all(row["Marked at"] for row in rows)


def test_statistics(visit, exam, marked):
    assert ("3", "-0.0833") in {
        (row["n"], row["QWK"]) for row in read_csv(visit("download", exam.pk, "statistics", "csv"))
    }


@pytest.mark.parametrize(("kind", "extension"), FILES)
def test_a_locked_exam_is_exported_under_a_safe_name_and_recorded(visit, exam, marked, teacher, kind, extension):
    Exam.objects.update(locked_at=timezone.now(), title='../入試"\r\nSet-Cookie: a=b')
    header = visit("download", exam.pk, kind, extension)["Content-Disposition"]
    name = unquote(header.removeprefix("attachment; filename*=utf-8''"))
    assert name.startswith("入試-Set-Cookie-a-b_")
    event = Event.objects.get(action=Action.EXPORTED)
    assert (event.exam_id, event.actor, event.subject) == (exam.pk, teacher, name)


@pytest.mark.parametrize(("kind", "extension"), FILES)
def test_an_exam_without_prompts_can_be_exported(visit, exam, kind, extension):
    assert visit("download", exam.pk, kind, extension).content


def test_an_admin_exports_across_exams_with_different_rubrics(client_of, admin, exam, marked, outsider, tmp_path):
    weekly = make_exam(outsider, [outsider], mode="weekly", title="週課題")
    [essay] = add_essays(make_prompt(weekly), 1)
    rate(essay, outsider, 5)

    def download(kind, extension="csv", **query):
        return client_of(admin).get(reverse("admin:download", args=[kind, extension]), query)

    rows = read_csv(download("gradebook"))
    assert [(row["Q1 Overall"], row["Q1 Logic"]) for row in rows if row["Student ID"] == "S0001"] == [
        ("", "3"),
        ("5", ""),
    ]
    assert set(Event.objects.filter(action=Action.EXPORTED).values_list("exam_id", flat=True)) == {exam.pk, weekly.pk}
    assert {row["Exam"] for row in read_csv(download("full", exam=weekly.pk))} == {"週課題"}
    questions = folder_of(download("anonymised", "zip"), tmp_path)
    assert [question.id for question in questions] == ["e1-q1", "e1-q2", "e2-q1"]
    assert questions[2].answers[0].final("comprehension") == 5


def test_the_data_folder_keeps_only_marks_given_unaided(visit, exam, marked, tmp_path):
    def answer(name):
        [question, _] = folder_of(visit("download", exam.pk, "anonymised", "zip"), tmp_path)
        return next(answer for answer in question.answers if answer.text == marked[name].text)

    assert (answer("decided").ratings["logic"], answer("decided").final("logic")) == ((1, 4), 4)
    Decision.objects.update(assisted=True)
    marked["decided"].assignments.filter(seat=2).update(assisted=True)
    assert (answer("decided").ratings["logic"], answer("decided").final("logic")) == ((1,), 1)
    assert answer("unmarked").final("logic") is None


def test_the_data_folder_does_not_tell_who_wrote_what(visit, exam, prompt, tmp_path):
    add_essays(prompt, [f"{n}番目の答案である。Ｓ{n:04} 受験者　{n:04}" for n in range(1, 31)])
    [question] = folder_of(visit("download", exam.pk, "anonymised", "zip"), tmp_path)
    texts = [answer.text for answer in question.answers]
    in_order = [f"{n}番目の答案である。*** ***" for n in range(1, 31)]
    assert texts != in_order
    assert sorted(texts) == sorted(in_order)
    lines = (tmp_path / "answers.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(lines[0]).keys() == {"prompt_id", "answer_id", "text", "ratings"}


def test_the_data_folder_is_readable_whatever_the_rubric(visit, exam, raters, tmp_path):
    axes = [Axis("logic", "独自", high=20), Axis("a", "内容", low=0, high=3, follows="comprehension")]
    [essay] = add_essays(make_prompt(exam, own_rubric=stored([*axes, Axis("b", "表現", follows="writing")])), 1)
    rate(essay, raters[0], [20, 0, 5])
    [question] = folder_of(visit("download", exam.pk, "anonymised", "zip"), tmp_path)
    assert (question.scale, question.answers[0].ratings) == ((0, 3), {"comprehension": (0,)})


CLASS = [
    ListedStudent(1, 1, "2024", "林 花", True),
    ListedStudent(2, 1, "7", "Lee, Ann", True),
    ListedStudent(3, 1, "8", "原", True),
]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("２０２４　林花。ﾃﾞｰﾀ", "***　***。ﾃﾞｰﾀ"),
        ("ｶ\u200bﾞ「林花」", "ｶ\u200bﾞ「***」"),
        ("As ANN LEE said", "As *** said"),
        ("原因は7つ、20245件、Ann Leeds", "原因は7つ、20245件、Ann Leeds"),
    ],
)
def test_masking(text, masked):
    assert Masker(CLASS).mask(text, CLASS[0]) == masked


@given(st.text("あｶﾞ㍿\n。\u200b"), st.text("山田𠮷^]-\\", min_size=3, max_size=6), st.text("いｷﾞ①\n"))
def test_masking_takes_out_the_name_and_nothing_else(before, name, after):
    writer = ListedStudent(1, 1, "1", name, True)
    assert Masker([writer]).mask(f"{before}「{name}」{after}", writer) == f"{before}「***」{after}"


@translation.override("ja")
def test_a_gradebook_of_an_exam_and_a_class_keeps_their_columns_apart(admin, teacher, essays):
    weekly = make_exam(teacher, mode=Exam.Mode.WEEKLY)
    prompts = [essays[0].prompt, add_essays(make_prompt(weekly), 1)[0].prompt]
    header, first, *_, last = gradebook_table(prompts, admin)
    columns = [index for index, heading in enumerate(header) if heading.endswith("状態")]
    assert [header[index] for index in columns] == ["問1 状態", "第1回 状態"]
    assert [[bool(row[index]) for index in columns] for row in (first, last)] == [[True, False], [False, True]]
