"""The trained judge, through the library. No prompt here is in its training data."""

import pytest

from scoring import Coverage, Prompt, score

pytestmark = pytest.mark.models

PROMPT = Prompt(
    question="灯台の光が遠くまで届き、どの灯台かが分かる理由を説明しなさい。",
    key_points=["レンズが光を一つの方向に集めることを述べている。", "灯台ごとに光る間隔が違うことを述べている。"],
)
LENS, RHYTHM = "大きなレンズで、光を同じ向きに集めている。", "光る間隔は、灯台によって異なる。"
CHAT = "夏休みに家族で岬へ行った。"


def test_each_verdict_quotes_the_sentence_that_decides_it():
    answers = [CHAT + RHYTHM + LENS, CHAT + LENS, f"{LENS}{CHAT}光る間隔は、どの灯台でも同じである。"]
    whole, half, mistaken = results = score(PROMPT, answers)
    assert whole.coverage == (Coverage.COVERED, Coverage.COVERED)
    assert half.coverage == (Coverage.COVERED, Coverage.MISSING)
    assert mistaken.coverage == (Coverage.COVERED, Coverage.WRONG)
    quoted = [
        [point.sentence and answer[slice(*point.sentence)] for point in result.evidence.points]
        for answer, result in zip(answers, results, strict=True)
    ]
    assert quoted == [[LENS, RHYTHM], [LENS, None], [LENS, "光る間隔は、どの灯台でも同じである。"]]
    assert [point.confidence for point in whole.evidence.points] == list(whole.confidences)
    assert min(whole.confidences) > 0.5


@pytest.mark.parametrize("classmate", [LENS + RHYTHM, CHAT])
def test_half_the_points_is_half_the_scale_in_any_class(classmate):
    [alone] = score(PROMPT, [LENS])
    among = score(PROMPT, [LENS, *(f"{classmate}{number}番です。" for number in range(11))])[0]
    assert (alone.score, alone.value, alone.chances) == (3, among.value, among.chances)
