from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Coverage, InputError, Prompt, Target, combine, measure, score

PROMPT = Prompt(key_points=["舗装が昼の熱をためる。", "エアコンの排熱が空気を暖める。"])
ROADS = [
    f"{place}ではアスファルトが太陽で焼けて、夜も冷めない。"
    for place in ("東京", "大阪", "名古屋", "福岡", "札幌", "仙台")
]
OTHERS = [f"{place}は人が多くて、にぎやかである。" for place in ("横浜", "神戸", "京都", "広島")]
CLASS = [*ROADS, *OTHERS, "舗装が昼の熱をためる。", ROADS[0]]


def test_it_learns_a_wording_that_the_teacher_accepts(words_only):
    ticks = {index: [2, 0] for index in range(1, 6)} | {index: [0, 0] for index in range(6, 9)}
    before, after = (score(PROMPT, CLASS, options=words_only, known_points=each) for each in (None, ticks))
    assert before[0].coverage[0] is Coverage.MISSING
    assert after[0].coverage == (Coverage.COVERED, Coverage.MISSING)
    assert after[0].evidence.points[0].sentence == (0, len(ROADS[0]))
    assert after[0].value > before[0].value + 1
    assert after[9].coverage[1] is Coverage.MISSING
    assert after[9].value < after[0].value


@pytest.fixture(scope="module")
def measurements(words_only):
    return measure(PROMPT, CLASS, options=words_only)


ticks = st.lists(st.sampled_from([2, 1, 0, None]), min_size=2, max_size=2)
indices = st.integers(0, len(CLASS) - 1)


@settings(max_examples=40)
@given(known=st.dictionaries(indices, ticks), rated=st.dictionaries(indices, st.integers(1, 5)), own=indices, new=ticks)
def test_giving_or_changing_ticks_never_moves_that_text(measurements, known, rated, own, new):
    others = Target(known=rated, known_points={index: each for index, each in known.items() if index != own})
    with_own = replace(others, known_points={**others.known_points, own: new})
    before, after = combine(PROMPT, CLASS, measurements, [others, with_own])
    for index in (index for index, text in enumerate(CLASS) if text == CLASS[own]):
        assert after[index].value == pytest.approx(before[index].value, abs=2e-6)
        assert after[index].coverage == before[index].coverage


@pytest.mark.parametrize("known_points", [{0: [2]}, {0: [2, 3]}, {0: "22"}, {99: [2, 0]}, [[2, 0]]])
def test_ticks_that_do_not_fit_are_refused(words_only, known_points):
    with pytest.raises(InputError, match="known_points"):
        score(PROMPT, CLASS, options=words_only, known_points=known_points)


def test_more_points_than_the_limit_are_refused_at_once():
    with pytest.raises(InputError, match="100 key points at most"):
        score(Prompt(model_answers=["都市は暑い。" * 101]), ["暑い。"])


def test_the_nearest_model_answer_is_never_the_key_points(words_only):
    prompt = replace(PROMPT, model_answers=["都市は郊外より暑い。"])
    [result] = score(prompt, ["".join(prompt.key_points)], options=words_only)
    assert result.evidence.reference == "都市は郊外より暑い。"
