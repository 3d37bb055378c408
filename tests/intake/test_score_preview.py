import pytest

from essaygrader.exams.essays import enrol
from essaygrader.intake.selects import SKIP
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment, MarkRevision
from essaygrader.marking.trusted import load_trusted_outcomes
from tests.factories import add_essays, make_prompt, make_user, rate

AXES = "理解力,論理性,妥当性,文書力"
LONG = f"学籍番号,採点者,{AXES}\n"


def marks():
    rows = Assignment.objects.confirmed().values_list("essay__student__code", "rater__username", "scores")
    keys = ("comprehension", "logic", "validity", "writing")
    return {(code, rater): [scores[key] for key in keys] for code, rater, scores in rows}


@pytest.mark.parametrize(
    "content",
    [
        f"{LONG}S0001,rater-1,１,２,３,４\nS0001,rater-2,5,5,5,5\nS0002,rater-1,,,,",
        f",rater-1,,,,rater-2\n学籍番号,{AXES},{AXES},合計\nS0001,1,2,3,4,5,5,5,5,30",
        f"学籍番号,採点者1,,,,採点者2,,,\n,{AXES},{AXES}\nS0001,1,2,3,4,5,5,5,5",
        "Prompt,Rater,Student ID,Writing,Validity,Logic,Comprehension\n"
        "Q1,rater-1,S0001,4,3,2,1\nQ1,rater-2,S0001,5,5,5,5",
    ],
)
def test_layouts(essays, upload, content):
    upload(content, kind="scores").confirm()
    assert marks() == {("S0001", "rater-1"): [1, 2, 3, 4], ("S0001", "rater-2"): [5, 5, 5, 5]}
    assert upload(content, kind="scores").figures == {"New marks": 0, "Changed": 0, "Unchanged": 2}


def test_the_rater_is_chosen_once_when_the_file_names_none(essays, raters, upload):
    page = upload(f"学籍番号,{AXES}\nS0001,1,2,3,4", kind="scores").confirm(tick=True)
    assert not marks()
    page.change({page.selects("rater-")[0]: raters[1].pk}).confirm()
    assert marks() == {("S0001", "rater-2"): [1, 2, 3, 4]}


def test_a_score_out_of_range_names_its_cell_and_stops_everything(essays, upload):
    page = upload(f"{LONG}S0001,rater-1,1,2,3,4\nS0002,rater-1,1,6,3,4", kind="scores").confirm(tick=True)
    assert "6 in cell D3 is not a whole score from 1 to 5" in page.text
    assert not marks()


@pytest.mark.parametrize(
    ("row", "cause"),
    [("S0002,rater-1,1,,3,4", "missing for Q1 S0002"), ("S0099,rater-1,1,2,3,4", "essay for Q1 S0099")],
)
def test_what_cannot_be_entered_is_asked_about(essays, upload, row, cause):
    page = upload(f"{LONG}S0001,rater-1,1,2,3,4\n{row}", kind="scores").confirm()
    assert cause in page.text
    page.confirm(tick=True)
    assert list(marks()) == [("S0001", "rater-1")]


def test_marks_are_replaced_only_when_asked_and_the_comment_stays(essays, raters, upload):
    rate(essays[0], raters[0], 5, "よい。")
    page = upload(f"{LONG}S0001,rater-1,1,2,3,4", kind="scores").confirm()
    assert marks() == {("S0001", "rater-1"): [5, 5, 5, 5]}
    page.confirm(tick=True)
    assert marks() == {("S0001", "rater-1"): [1, 2, 3, 4]}
    assert [each.comment for each in MarkRevision.objects.all()] == ["よい。", "よい。"]


def test_whoever_marked_on_paper_takes_a_seat_that_is_not_begun(exam, teacher, essays, raters, upload):
    rate(essays[0], raters[0], 5)
    for rater in raters:
        rate(essays[1], rater, 3)
    add_rater(exam, make_user("third"), teacher)
    page = upload(f"{LONG}S0001,third,1,2,3,4\nS0002,third,1,2,3,4", kind="scores")
    assert "Two other raters have already marked Q1 S0002" in page.text
    page.confirm(tick=True)
    assert set(marks()) == {("S0001", "rater-1"), ("S0001", "third"), ("S0002", "rater-1"), ("S0002", "rater-2")}


def test_a_teacher_who_has_yet_to_mark_cannot_test_guesses_at_a_colleagues_marks(exam, teacher, raters, upload):
    exam.raters.filter(user=raters[1]).delete()
    add_rater(exam, teacher, teacher)
    [essay] = add_essays(make_prompt(exam), 1)
    rate(essay, raters[0], 5)
    right, wrong = (upload(f"{LONG}S0001,rater-1,{scores}", kind="scores") for scores in ("5,5,5,5", "1,1,1,1"))
    assert right.figures == wrong.figures


def test_an_id_in_another_case_finds_its_essay(essays, upload):
    upload(f"{LONG}s0001,rater-1,1,2,3,4", kind="scores").confirm()
    assert marks() == {("S0001", "rater-1"): [1, 2, 3, 4]}


@pytest.mark.parametrize("has_roster", [True, False])
def test_scores_need_no_essays(exam, prompt, upload, has_roster):
    enrol(exam, {"S0001": "", "S0002": ""} if has_roster else {}, on_roster=True)
    page = upload(f"{LONG}S0001,rater-1,1,2,3,4\nS0001,rater-2,1,2,3,4\nS0002,rater-2,5,5,5,5", kind="scores")
    assert "no essay yet for Q1 S0001, Q1 S0002" in page.confirm().text
    assert not prompt.essays.exists()
    page.confirm(tick=True)
    outcomes = load_trusted_outcomes([prompt])
    assert [(each.characters, each.points, len(each.awaited)) for each in outcomes] == [(None, 10, 0), (None, None, 1)]


def test_scores_without_essays_can_be_left_out(exam, prompt, upload):
    add_essays(prompt, 1)
    enrol(exam, {"S0002": ""}, on_roster=True)
    page = upload(f"{LONG}S0001,rater-1,1,2,3,4\nS0002,rater-1,5,5,5,5", kind="scores")
    page.answer("without_essays", SKIP).confirm()
    assert (list(marks()), prompt.essays.count()) == ([("S0001", "rater-1")], 1)
