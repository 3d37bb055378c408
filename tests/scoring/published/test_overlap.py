import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Options, Prompt, score
from scoring.agreement import round_half_up
from scoring.published.base import graded
from scoring.text import idf_for

PROMPT = Prompt(model_answers=["都市、都市、気温、緑地"])


@pytest.mark.parametrize(("method", "cities"), [("wd", 3), ("wdm", 2)])
def test_equations_1_2_6_and_7(method, cities):
    answers, idf = ["都市、都市、都市、気温、野球"], idf_for(PROMPT, Options())
    assert score(PROMPT, answers, method)[0].similarity == cities + 1
    assert score(PROMPT, answers, f"{method}idf")[0].similarity == pytest.approx(cities * idf("都市") + idf("気温"))


def test_equations_4_and_28_put_a_boundary_in_the_lower_band():
    results = score(PROMPT, ["野球。" + "都市、" * count for count in range(11)], "wd")
    assert [result.details["grade"] for result in results] == [count / 2 for count in range(11)]
    assert [result.score for result in results] == [1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


def test_a_class_that_shares_no_word_gets_the_lowest_score():
    assert [result.score for result in score(PROMPT, ["野球", "音楽"], "wdmidf")] == [1, 1]


def test_the_best_model_answer_counts_and_the_reference_text_does_not():
    prompt = Prompt(model_answers=["都市、気温", "緑地、蒸発、冷却"], reference_text="野球")
    assert [result.similarity for result in score(prompt, ["都市、緑地、蒸発", "野球"], "wd")] == [2, 0]


@given(st.floats(0, 1), st.integers(-3, 3), st.integers(1, 100))
def test_the_value_rounds_to_the_score(share, low, width):
    result = graded(share, (low, low + width), share)
    assert low <= round_half_up(result.value) == result.score <= low + width
