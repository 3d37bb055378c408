import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Prompt
from scoring.llm.failures import ReadingError
from scoring.llm.reply import find_quotation, reading_of
from scoring.llm.request import Criterion, Task

ANSWER = "葉緑体で\nＡＴＰを作り、ﾃﾞﾝﾌﾟﾝを蓄える。"
TASK = Task.of(Prompt(key_points=["糖を作る。"]), [Criterion("a", "内容", (0, 10))], wants_comment=True)


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ("「葉緑体でatpを作り」", "葉緑体で\nＡＴＰを作り"),
        ("デンプンを蓄える。", "ﾃﾞﾝﾌﾟﾝを蓄える"),
        ("葉緑体で糖を作り", None),
        ("葉緑体で…蓄える", None),
        ("を", None),
        ("葉.*える", None),
        ("", None),
    ],
)
def test_a_quotation_must_stand_in_the_answer(quotation, found):
    span = find_quotation(quotation, ANSWER)
    assert (span and ANSWER[slice(*span)]) == found


def test_a_very_short_answer_can_be_quoted_whole():
    assert find_quotation("Yes", "yes.") == (0, 3)


@pytest.mark.parametrize(
    ("verdict", "quotation", "stands"),
    [
        ("covered", "葉緑体で", True),
        ("missing", "", True),
        ("covered", "糖を作る", False),
        ("wrong", "", False),
        ("missing", "糖を作る", False),
        ("great", "葉緑体で", False),
    ],
)
def test_a_false_quotation_voids_its_verdict_and_nothing_else(verdict, quotation, stands):
    reply = {"points": {"1": {"verdict": verdict, "quotation": quotation}}, "scores": {"a": 5}}
    reading = reading_of(json.dumps(reply), TASK, ANSWER)
    assert (bool(reading["points"][0]), reading["shares"]) == (stands, {"a": 0.5})


@pytest.mark.parametrize("frame", ["%s", "```json\n%s\n```", '<think>{"scores": {"a": 1}}?</think>%s Done.'])
def test_what_surrounds_the_json_is_ignored(frame):
    assert reading_of(frame % '{"scores": {"a": 10}}', TASK, ANSWER)["shares"] == {"a": 1}


@pytest.mark.parametrize("score", ["11", "-1", "true", "NaN", "null", "[" * 5000], ids=lambda text: text[:5])
def test_a_score_off_the_scale_is_no_score(score):
    with pytest.raises(ReadingError):
        reading_of(f'{{"scores": {{"a": {score}}}}}', TASK, ANSWER)


KEYS = st.sampled_from(["scores", "points", "1", "a", "verdict", "quotation", "comment"])
LEAVES = st.none() | st.integers(-1, 11) | st.sampled_from(["covered", "missing", "葉緑体で", "\0\ud800"])
JUNK = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner))


@given(JUNK, JUNK, JUNK)
def test_any_reply_gives_a_reading_that_a_database_can_hold(verdict, quotation, comment):
    reply = {"scores": {"a": 1}, "points": {"1": {"verdict": verdict, "quotation": quotation}}, "comment": comment}
    assert b"\\u0000" not in json.dumps(reading_of(json.dumps(reply), TASK, ANSWER), ensure_ascii=False).encode()
    with suppress(ReadingError):
        assert reading_of(json.dumps(comment), TASK, ANSWER)["points"]
