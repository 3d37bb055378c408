import csv
import io
from datetime import datetime
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from benchmarks.crawl import crawl
from essaygrader.exams.authoring import add_member
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam, Member
from essaygrader.intake.models import LastImport
from essaygrader.intake.undo import undo_import
from essaygrader.marking.allocation import add_rater, remove_rater
from essaygrader.marking.lifecycle import copy_exam
from essaygrader.pages.teacher.next_steps import standings
from essaygrader.term.grades import State, WeekGrade, count_weeks, load_term
from essaygrader.term.links import links_of
from essaygrader.term.models import Week
from essaygrader.term.reactions import creditable, give_credit, rater_means, withdraw_credit
from essaygrader.term.returning import return_essays
from essaygrader.term.weeks import change_course, change_week, excuse
from tests.factories import make_prompt, make_user
from tests.marking.helpers import as_posted, url
from tests.term.helpers import answer_of, in_hours, mark, write


def summary(course, teacher):
    return [(each.earned, each.possible, each.grade, len(each.pending)) for each in load_term(course, teacher).grades]


@pytest.fixture
def two_weeks(course, week, students, teacher):
    """Everyone has 8 of 10. Then of 20: 4 points, nothing, an excused absence, and a paper that has no text yet."""
    for student in students:
        write(week, student, "都市は暑い。")
        mark(week, student, 4)
    second = make_prompt(course, points=20)
    save_essays(second, {students[0]: "緑が少ない。", students[3]: None}, teacher)
    mark(second, students[0], 1)
    excuse(second, students[2].pk, True, teacher)
    make_prompt(course, points=99)  # Not set yet.
    return second


def test_missing_work_is_zero_only_once_its_week_is_closed(course, two_weeks, teacher):
    assert summary(course, teacher) == [(12, 30, 12, 0), (8, 10, 24, 1), (8, 10, 24, 0), (8, 10, 24, 1)]
    change_week(two_weeks, teacher, is_closed=True)
    assert summary(course, teacher) == [(12, 30, 12, 0), (8, 30, 8, 0), (8, 10, 24, 0), (8, 10, 24, 1)]
    assert [each.handed_in for each in load_term(course, teacher).grades] == [2, 1, 1, 2]


def test_the_best_weeks_are_scaled_to_the_courses_share(course, two_weeks, teacher, client_of):
    change_week(two_weeks, teacher, is_closed=True)
    client = client_of(teacher)
    page = client.post(url("teacher:gradebook", course), {"best_weeks": 1, "share": 40}, follow=True)
    assert summary(course, teacher)[:2] == [(8, 10, 32, 0)] * 2
    assert [each.text for each in BeautifulSoup(page.text, "lxml").select(".term s")] == ["4", "0"]
    table = csv.DictReader(io.StringIO(client.get(url("teacher:term_table", course, "csv")).content.decode()[1:]))
    assert [(row["Term grade"], row["Q2 Status"]) for row in table] == [
        ("32", "Marked"),
        ("32", "Not handed in"),
        ("32", "Excused"),
        ("", "Awaiting marking"),
    ]


def test_a_class_is_ranked_by_the_gradebooks_term_grade(course, two_weeks, teacher, client_of):
    change_week(two_weeks, teacher, is_closed=True)
    add_member(course, observer := make_user("observer"), Member.Role.OBSERVER)
    client = client_of(observer)

    def listed():
        rows = BeautifulSoup(client.get(url("teacher:ranking", course)).text, "lxml").select(".ranking tbody tr")
        return [[cell.text for cell in row.select("td")] for row in rows]

    assert listed() == [
        ["1", "24", "8", "–", "–", ""],
        ["2", "12", "8", "4", "–", ""],
        ["3", "8", "8", "0", "–", ""],
        ["–", "–", "8", "–", "–", "Awaiting marking"],
    ]
    change_course(course, teacher, best_weeks=1, share=40)
    assert [row[:2] for row in listed()[:3]] == [["1 tied", "32"]] * 3
    book = load_workbook(io.BytesIO(client.get(url("teacher:ranking_workbook", course)).content))
    assert [row[-2] for row in book.worksheets[0].values] == ["Term grade", 32, 32, 32, None]


def test_a_printed_sheet_says_what_the_gradebook_says(course, two_weeks, teacher, client_of):
    change_week(two_weeks, teacher, is_closed=True)
    sheets = client_of(teacher).get(url("teacher:sheets", course)).context["sheets"]
    assert [(sheet.total, sheet.parts[1].status, sheet.parts[1].points) for sheet in sheets] == [
        ("12 / 30", "", "4 / 20"),
        ("8 / 30", "Not handed in", "0 / 20"),
        ("24 / 30", "Excused", "– / 20"),
        ("– / 30", "Not final", "– / 20"),
    ]


def test_the_check_before_locking_lists_open_weeks_and_not_missed_work(course, two_weeks, teacher, client_of):
    def notes():
        checks = client_of(teacher).get(url("teacher:final_check", course)).context["checks"]
        return [item.note for check, items, _more in checks if check.key == "missing" for item in items]

    assert notes() == ["Q2 Not handed in 1"]
    change_week(two_weeks, teacher, is_closed=True)
    assert notes() == []


def test_the_next_step_leads_from_the_question_to_the_registrars_sheet(course, teacher):
    def next_url():
        return standings([Exam.objects.get()], teacher)[0].next_step.url

    week = make_prompt(course)
    change_week(week, teacher, takes_hand_ins=True)
    assert next_url() == url("teacher:upload", course) + "?kind=roster"
    present, _absent = enrol(course, {"1": "", "2": ""}, on_roster=True).values()
    assert next_url() == url("teacher:links", course)
    links_of(course)
    assert next_url() == url("teacher:week", week)
    write(week, present, "都市は暑い。")
    assert next_url() == url("rater:start", week)
    mark(week, present, 3)
    assert next_url() == url("teacher:week", week)
    change_week(week, teacher, is_closed=True)
    assert next_url() == url("teacher:return_week", week)
    return_essays(week, False, teacher)
    assert next_url() == url("teacher:registrar", course)


@given(st.lists(st.none() | st.integers(0, 10), max_size=7), st.integers(1, 8))
def test_no_choice_of_weeks_beats_the_best(points, best):
    weeks = [WeekGrade(None, State.MARKED, None, each, 10) for each in points]
    known = [each for each in points if each is not None]
    count = min(best, len(known))
    assert count_weeks(weeks, best) == (max(map(sum, combinations(known, count))), 10 * count)
    assert sum(week.is_dropped for week in weeks) == len(known) - count


def test_an_import_shows_when_each_late_answer_came(course, week, students, teacher, upload):
    second = make_prompt(course)
    for prompt in (week, second):
        change_week(prompt, teacher, deadline=timezone.make_aware(datetime(2026, 6, 1, 23, 59)))
    rows = [
        "タイムスタンプ,学籍番号,第1回,第2回",
        "2026/06/01 23:59:59,0011,間に合った。,",
        "2026/06/02 0:00:01,0011,,こちらは遅れた。",
        "2026/06/01 3:30:00 午後 GMT+0,0012,海外から出した。,",
        "昨日,0013,時刻が読めない。,",
    ]
    upload("\n".join(rows)).confirm(tick=True)
    late = [answer_of(*pair).late_at for pair in [(week, each) for each in students[:3]] + [(second, students[0])]]
    assert [at and f"{timezone.localtime(at):%d %H:%M:%S}" for at in late] == [None, "02 00:30:00", None, "02 00:00:01"]

    upload("タイムスタンプ,学籍番号,第1回\n2026/06/09 9:00:00,0011,出し直した。\n").confirm(tick=True)
    assert answer_of(week, students[0]).late_at
    undo_import(course, str(LastImport.objects.get().pk), teacher)
    assert answer_of(week, students[0]).late_at is None


def test_the_next_week_inherits_the_last_ones_settings(course, week, teacher, client_of):
    deadline = in_hours(-24 * 8)
    change_week(week, teacher, deadline=deadline, takes_late=True, most_attempts=2, is_closed=True, shows_key=True)
    client, address = client_of(teacher), url("teacher:add_prompt", course)
    page = client.get(address).context
    client.post(address, as_posted(page["form"]) | as_posted(page["week_form"]) | {"question": "対策は何か。"})
    new = Week.of(course.prompts.get(number=2))
    assert (new.prompt.points, new.takes_hand_ins, new.takes_late, new.most_attempts) == (10, True, True, 2)
    assert ((new.deadline - deadline).days, new.is_closed, new.shows_key, new.prompt.model_answers) == (
        14,
        False,
        False,
        [],
    )


def test_every_link_of_a_class_works_within_the_limit_on_queries(course, two_weeks, teacher, client_of, settings):
    settings.PRODUCTION = True
    pages = list(crawl(client_of(teacher)))
    assert {"teacher:slips", "teacher:registrar", "teacher:return_week"} <= {page.name for page in pages}
    assert [(page.name, page.queries) for page in pages if page.status >= 400 or page.queries > 30] == []


def test_next_years_copy_is_not_open_to_anyone(course, week, teacher):
    change_course(course, teacher, share=40)
    change_week(week, teacher, is_closed=True)
    [copied] = load_term(copy_exam(course, teacher, "来年", with_roster=True), teacher).weeks
    assert (copied.takes_hand_ins, copied.is_closed) == (False, False)


def test_credit_goes_only_to_what_was_read_and_nobody_has_marked(course, week, students, teacher):
    for student in students[:3]:
        write(week, student, "面白かった。")
    keys = list(creditable(week).values())
    mark(week, students[0], 2)
    write(week, students[1], "読んだあとで差し替えた。")
    write(week, students[3], "読んだあとで出した。")
    assert (give_credit(week, keys, teacher), give_credit(week, keys, teacher)) == (1, 0)
    assert [answer_of(week, each).points for each in students] == [4, None, 10, None]
    assert not answer_of(week, students[2]).outcome.in_statistics
    assert withdraw_credit(week, teacher) == 1
    mark(week, students[2], 3)
    assert answer_of(week, students[2]).points == 6


def test_each_assistants_mean_where_every_essay_has_one_rater(course, week, students, teacher, raters):
    remove_rater(course, teacher, teacher)
    for rater in raters:
        add_rater(course, rater, teacher)
    for student in students:
        write(week, student, "都市は暑い。")
    for rater, scores in zip(raters, [(1, 2), (4, 5)], strict=True):
        for seat, score in zip(rater.assignments.all(), scores, strict=True):
            mark(week, seat.essay.student, score)
    assert rater_means(load_term(course, teacher)) == [("rater-1", 2, [3], 30), ("rater-2", 2, [9], 90)]
