from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Habit, Slip, score
from scoring.auto.wrong_characters import find_wrong_characters


def found(text, taught=""):
    return [(text[slice(*span)], meant) for span, meant in find_wrong_characters(text, taught)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("専問の知識を学ぶ。", [("専問", "専門")]),
        ("社会に危期感がない。", [("危期", "危機")]),
        ("この方法は以外と簡単だ。", [("以外", "意外")]),
        ("そうだ。\r\n　以外と難しい。", [("以外", "意外")]),
        ("解決するのは因難だ。", [("因難", "困難")]),
        ("期間が短かいので、成積が下がる。", [("短かい", "短い"), ("成積", "成績")]),
        ("😀ｶﾞｽ\u200b\x00の専問家", [("専問", "専門")]),
    ],
)
def test_a_wrong_word_is_marked_with_the_likely_one(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "専門家は危機感を持ち、意外と早く動いた。",
        "犬以外の動物と、A 以外の記号と、50%以外の値。",
        "以上のことから、過去問を毎回解く。",
        "委員会が調査を行なう。",
        "The quick brown fox.",
    ],
)
def test_right_words_are_left_alone(text):
    assert found(text) == []


def test_the_teachers_words_settle_a_homophone():
    text = "社会保証の制度が必要だ。"
    assert found(text) == []
    assert found(text, "生活を保障する制度") == [("保証", "保障")]


@pytest.mark.parametrize(
    "texts",
    [
        {"question": "専問とは"},
        {"reference_text": "専問の話"},
        {"key_points": ["専問だ"]},
        {"synonyms": [["専問", "得意"]]},
    ],
)
def test_a_word_in_any_of_the_teachers_texts_is_never_wrong(japanese, words_only, texts):
    [result] = score(replace(japanese, **texts), ["植物の専問家に聞いた。"], options=words_only)
    assert not result.evidence.slips


def test_a_wrong_character_is_a_slip_and_lowers_writing(japanese, words_only):
    right = japanese.model_answers[0] + "これは環境にとって重要である。"
    wrong = right.replace("環境", "還境")
    before, after = score(japanese, [right, wrong], axis="writing", options=words_only)
    span = (wrong.index("還境"), wrong.index("還境") + 2)
    assert after.evidence.slips == ((Slip.WRONG_CHARACTER, span),)
    assert after.evidence.likely_words == ((span, "環境"),)
    assert after.value < before.value


def test_every_low_writing_score_has_a_reason(demo, words_only):
    low = [
        result
        for prompt, answers in demo
        for result in score(prompt, [answer.text for answer in answers], axis="writing", options=words_only)
        if result.score and result.score <= 3
    ]
    assert len(low) > 30
    assert all(result.evidence.slips or result.evidence.habits for result in low)


def test_a_fault_of_the_whole_answer_is_named(japanese, words_only):
    [result] = score(japanese, ["光合成で糖ができます"], axis="writing", options=words_only)
    assert result.evidence.habits == (Habit.TOO_SHORT, Habit.UNFINISHED, Habit.POLITE)


@given(st.text("専問危期感以外と短かい。、 ,\n　\x00\ufe00a1", max_size=40))
def test_spans_lie_in_order_on_kanji(text):
    spans = [span for span, _ in find_wrong_characters(text)]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all("一" <= text[start] <= "鿿" and end <= len(text) for start, end in spans)
