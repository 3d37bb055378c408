from dataclasses import replace

import pytest
from scipy.stats import ttest_rel

from scoring import AXES, InputError
from scoring.evaluation.folder import Answer, Question
from scoring.evaluation.study import Row, Study, Table, best_answer, method_tables, rater_table

WORDS = ["都市", "気温", "舗装", "排熱", "緑地"]


def answer(name, text, *finals):
    return Answer(name, text, {axis: (final, final) for axis, final in zip(AXES, finals, strict=False)}, {})


# An answer with n of the five words has the final score n.
ANSWERS = [answer(f"{n}-{copy}", "それは、" + "、".join(WORDS[:n]), n) for n in range(1, 6) for copy in range(3)]
QUESTION = Question("q", "ja", "", ("、".join(WORDS),), "野球", (), (), (1, 5), ANSWERS)


def rows(question, against="model", **settings):
    tables = method_tables([question], against, Study(["wd"], **settings), lambda *_: None)
    return [(row.n, row.values["wd"]) for table in tables for row in table.rows]


def test_each_table_uses_its_own_text():
    assert rows(QUESTION, "model") == [(15, 1)]
    assert rows(QUESTION, "reference") == [(15, 0)]
    assert rows(QUESTION, "key-points") == []


def test_equation_22_weighs_the_axes():
    answers = [answer("c", "", 5, 3, 3, 3), answer("b", "", 4, 4, 3, 3), answer("d", "", 4, 3, 3, 4)]
    assert best_answer(answers).id == "c"
    assert best_answer([*answers, answer("a", "", 4, 3, 3, 5)]).id == "a"


def test_a_chosen_model_answer_is_left_out_of_both_tables():
    assert rows(replace(QUESTION, model_answers=())) == [(14, 1)]
    assert rows(replace(QUESTION, model_answers=("野球",)), pick_model_answer=True) == [(14, 1)]
    assert rows(QUESTION, "reference", pick_model_answer=True) == [(14, 0)]


def test_short_and_unrated_answers_are_not_judged():
    question = replace(
        QUESTION, answers=[*ANSWERS, answer("short", "都市は暑い", 1), answer("unrated", "都市は暑いです")]
    )
    assert rows(question) == [(15, 1)]
    assert rows(question, set_aside=0) == [(16, 1)]


def test_known_answers_are_not_judged_and_ten_must_be_left():
    assert rows(QUESTION, known=[0, 5, 6]) == [(15, 1), (10, 1)]


def test_a_prompt_on_which_everyone_got_one_score_has_no_figure():
    same = [answer(each.id, each.text, 3) for each in ANSWERS]
    assert rows(replace(QUESTION, answers=same)) == [(15, None)]


def test_an_axis_without_ratings_is_refused():
    with pytest.raises(InputError, match="rating for logic"):
        rows(QUESTION, axis="logic")


def test_the_raters_table():
    marks = [(1, 2), (3, 4), (4, 5), (5, None)]
    answers = [Answer(str(pair), "都市の気温が高い", {"comprehension": pair}, {}) for pair in marks]
    [row] = rater_table([replace(QUESTION, answers=answers)], Study([])).rows
    expected = {"A-B": 28 / 37, "final-A": 28 / 37, "final-B": 1, "mean A": 8 / 3, "mean B": 11 / 3}
    assert (row.n, row.values) == (3, pytest.approx(expected))


def test_t_tests_pair_the_prompts_that_have_both_figures():
    pairs = [(0.5, 0.2), (0.4, 0.3), (0.7, 0.2), (0.1, None)]
    table = Table("model", 0, [Row("q", 9, {"a": a, "b": b}) for a, b in pairs])
    assert table.p_value("a", "b") == pytest.approx(ttest_rel([0.5, 0.4, 0.7], [0.2, 0.3, 0.2]).pvalue)
    assert table.p_value("a", "a") is None


def test_an_opinion_prompt_borrows_no_answer_as_its_model():
    opinion = replace(QUESTION, text="、".join(WORDS), model_answers=(), reference_text="", opinion=True)
    assert rows(opinion) == rows(opinion, "reference") == [(15, 1)]
