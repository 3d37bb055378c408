"""Ranked lists, cut-offs, further readings, the check before locking, disclosure and the history."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from essaygrader.exams.essays import delete_essay, enrol
from essaygrader.exams.models import Exam, Student
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.decisions import decide
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Status
from essaygrader.results.cut_offs import _to_be_among
from essaygrader.results.ranking import Place, ranked
from tests.factories import add_essays, make_prompt, make_user, rate, run_jobs
from tests.marking.helpers import by_axis, outcome_of, url
from tests.results.helpers import read_csv, set_machine

# Totals of 20, 14, 14, 12, 10 and 4.
MARKS = [(5, 5), (3, 4), ([4, 4, 3, 3], [4, 4, 3, 3]), (3, 3), (2, 3), (1, 1)]


@pytest.fixture
def marked(exam, raters, essays):
    for number, (essay, scores) in enumerate(zip(essays, MARKS, strict=True)):
        for rater, score in zip(raters, scores, strict=True):
            rate(essay, rater, score, "内々のメモ")
        Student.objects.filter(pk=essay.student_id).update(details={"志望学科": ("看護", "工学")[number % 2]})
    enrol(exam, {"S0099": "欠席 太郎"}, on_roster=True)
    return essays


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


def ranks(client, exam, **query):
    sections = client.get(url("teacher:ranking", exam), query).context["sections"]
    return {each["title"]: [place.rank for place in each["ranking"].places] for each in sections}


def draw(client, exam, by, value, margin=0):
    sent = {"by": by, "value": value, "margin": margin}
    return client.post(url("teacher:cut_off", exam), sent, follow=True).context["line"]


def borderline(line):
    return {each.place.record.student.code: (each.is_near, each.hangs_on_rater) for each in line.borderline}


@given(st.lists(st.none() | st.integers(0, 6)))
def test_a_rank_is_one_more_than_the_number_of_higher_totals(totals):
    known = [total for total in totals if total is not None]
    for place in ranked([Place(None, [], total) for total in totals]):
        assert place.rank == (None if place.total is None else 1 + sum(each > place.total for each in known))
        assert place.is_tied == (known.count(place.total) > 1)


@given(st.lists(st.integers(0, 6), min_size=1), st.integers(1, 8), st.integers(0, 6), st.data())
def test_the_total_needed_for_a_place_is_what_ranking_again_would_show(totals, places, instead, data):
    totals.sort(reverse=True)
    index = data.draw(st.integers(0, len(totals) - 1))
    higher = sum(total > instead for n, total in enumerate(totals) if n != index)
    assert (instead >= _to_be_among(places, totals, index)) == (higher < places)


def test_lists_are_for_everyone_or_each_group_and_hide_names(client, exam, marked):
    assert ranks(client, exam) == {"Everyone": [1, 2, 2, 4, 5, 6, None]}
    assert ranks(client, exam, by="志望学科") == {"工学": [1, 2, 3], "看護": [1, 2, 3], "Not given": [None]}
    assert "受験者0001" not in client.get(url("teacher:ranking", exam)).text
    assert "受験者0001" in client.get(url("teacher:ranking", exam), {"names": 1}).text
    shown = client.get(url("teacher:gradebook", exam), {"group": "志望学科: 工学"}).context["page"]
    assert [record.student.code for record in shown] == ["S0002", "S0004", "S0006"]
    for kind in ("full", "gradebook"):
        assert read_csv(client.get(url("teacher:download", exam, kind, "csv")))[1]["志望学科"] == "工学"


def test_the_workbook_has_each_raters_total_the_line_and_the_distribution(client, exam, marked):
    draw(client, exam, "points", 14)
    book = CalamineWorkbook.from_filelike(io.BytesIO(client.get(url("teacher:ranking_workbook", exam)).content))
    header, _top, second, *_rest, absent = book.get_sheet_by_name("Everyone", load_merged_cells=False).to_python()
    assert dict(zip(header, second, strict=True)) == {
        **{"Rank": 2, "Tied": "Yes", "Student ID": "S0002", "Q1": 14, "Total": 14},
        **{"Rater 1": 12, "Rater 2": 16, "Above the line": "Yes", "Note": ""},
    }
    assert absent[-1] == "Absent"
    counts = {
        low: count
        for low, _high, count in book.get_sheet_by_name("Distribution", load_merged_cells=False).to_python()[1:]
        if count
    }
    assert counts == {4: 1, 10: 1, 12: 1, 14: 2, 19: 1}


def test_a_line_finds_those_near_it_and_those_who_depend_on_a_rater(client, exam, marked):
    assert borderline(draw(client, exam, "points", 11.5, 0.5)) == {"S0004": (True, False), "S0005": (False, True)}
    line = draw(client, exam, "rank", 2)
    assert (line.points, line.above, line.splits_a_tie) == (14, 3, True)
    assert borderline(line) == {"S0002": (True, True), "S0003": (True, False)}


def test_a_total_that_is_printed_as_the_line_is_above_it(client, exam, marked):
    exam.prompts.update(points=200 / 3)  # 14 of 20 is 46.666...
    assert draw(client, exam, "points", 46.67).above == 3


def test_a_classs_gradebook_is_filtered_by_group_too(client, exam, marked):
    Exam.objects.update(mode=Exam.Mode.WEEKLY)
    page = client.get(url("teacher:gradebook", exam), {"group": "志望学科: 工学"})
    assert [grade.student.code for grade in page.context["page"]] == ["S0002", "S0004", "S0006"]
    assert "<option selected>志望学科: 工学" in page.text


def test_a_further_reading_goes_to_the_third_reader_and_keeps_the_place_meanwhile(
    client, client_of, exam, teacher, marked
):
    reader = make_user("reader")
    add_rater(exam, reader, teacher, marks_essays=False, settles_disputes=True)
    students = [essay.student_id for essay in marked[1:3]]
    for _ in range(2):
        client.post(url("teacher:refer", exam), {"student": students})
    assert [outcome_of(essay).status for essay in marked[:3]] == [Status.FINAL, Status.DISPUTED, Status.DISPUTED]
    assert client_of(reader).get(url("rater:disputes", exam)).text.count("Sent to a further reading") == 2
    assert ranks(client, exam)["Everyone"][:4] == [1, 2, 2, 4]
    decide(marked[1], by_axis(marked[1], 4, 4, 4, 4), "再審査", reader)
    client.post(url("teacher:refer", exam), {"student": students, "call_off": ""})
    assert [outcome_of(essay).points for essay in marked[1:3]] == [16, 14]


def test_a_locked_exam_takes_a_line_but_no_further_reading(client, exam, teacher, marked):
    lock_exam(exam, teacher)
    assert draw(client, exam, "rank", 4).above == 4
    assert client.post(url("teacher:refer", exam), {"student": marked[3].student_id}).status_code == 423


def test_the_check_before_locking_finds_each_kind(client, exam, raters, prompt, marked):
    rate(marked[3], raters[1], 5)
    Assignment.objects.filter(essay=marked[1], seat=1).update(is_held=True)
    Assignment.objects.filter(essay=marked[2], seat=1).update(draft={"scores": {}, "comment": ""})
    run_jobs()
    close = {essay: {"values": outcome_of(essay).means_so_far, "twin_id": None} for essay in marked}
    set_machine(prompt, close | {marked[0]: {"values": {"logic": 1.2}, "twin_id": marked[4].pk}})
    add_essays(make_prompt(exam), [None, *[""] * 4])
    checks = client.get(url("teacher:final_check", exam)).context["checks"]
    found = {
        check.key: [(item.outcome.code if item.outcome else item.note)[-1] for item in items]
        for check, items, _ in checks
    }
    assert found == {
        **{"unmarked": ["1"], "disputed": ["4"], "held": ["2"], "unconfirmed": ["3"], "corrected": []},
        **{"missing": ["6"], "untranscribed": ["1"], "duplicates": ["1"], "slips": ["1"]},
    }


def test_locking_warns_of_a_text_that_a_rule_is_waiting_for(client, exam, prompt):
    def is_warned():
        return "Not transcribed, or not proofread: 1" in client.get(url("teacher:settings", exam)).text

    add_essays(prompt, [None])
    assert not is_warned()
    exam.prompts.update(own_scheme={"penalties": [{"key": "short", "name": "字数不足", "rule": "under"}]})
    assert is_warned()


def test_a_disclosure_has_scores_alone_is_recorded_and_stays_as_issued(client, exam, raters, marked):
    sent = {"student": "ｓ０００３", "with_prompts": "on", "rank_within": "in:志望学科"}
    address = client.post(url("teacher:disclosure", exam), sent).url
    rate(marked[2], raters[0], 3)
    page = client.get(address)
    assert page.context["sheet"]["lines"] == [["Q1", "14 / 20"], ["Total", "14 / 20"], ["Rank 看護", "2 of 3"]]
    assert not any(secret in page.text for secret in (marked[2].text, "内々のメモ", "rater-1", "理解力"))
    assert "Scores disclosed</strong>" in client.get(url("teacher:history", exam), {"student": "S0003"}).text


def test_nothing_is_disclosed_that_may_yet_change(client, exam, raters, marked):
    rate(marked[0], raters[0], 1)
    for sent, field in (({"student": "S0001"}, "student"), ({"student": "S0002", "rank_within": "in:"}, "rank_within")):
        assert client.post(url("teacher:disclosure", exam), sent).context["form"].errors.keys() == {field}


def test_the_history_is_filtered_by_person_and_student_and_exported(client, exam, teacher, raters, marked):
    def entries(**query):
        rows = read_csv(client.get(url("teacher:history_download", exam, "csv"), query))
        return list({row["Entry"]: (row["Done by"], row["Subject"][-5:]) for row in rows}.values())

    assert entries(person=raters[1].pk, student="S0002") == [("rater-2", "S0002")]
    Student.objects.update(on_roster=True)
    delete_essay(marked[1], teacher)
    assert [who for who, _subject in entries(student="S0002")] == ["rater-1", "rater-2", "teacher"]
    assert entries(student="S000") == []
