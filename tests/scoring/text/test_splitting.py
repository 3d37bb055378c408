import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Prompt, key_points_of
from scoring.text import sentences
from scoring.text.splitting import clauses


@pytest.mark.parametrize(
    "expected",
    [
        ["都市は暑い。", "なぜか？", "舗装のためだ"],
        ["彼は「暑い。とても。」と言った。", "本当だ！！"],
        ["気温は１．５度上がった．", "今後も上がる．"],
        ["暑い.", "寒い."],
        ["「閉じない。", "次の文。"],
    ],
)
def test_japanese_sentences(expected):
    assert sentences("　" + "".join(expected)) == expected


def test_english_sentences_and_lists():
    expected = ["1. Use e.g. a 1.5 V cell.", "Is a != b?", 'He said "no."', "Done"]
    assert sentences(" ".join(expected)) == sentences("\r\n\r\n".join(expected)) == expected


@given(st.text("あ熱a1。．.!「」() 　\n"))
def test_only_white_space_is_lost(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_key_points_fall_back_on_the_first_model_answer():
    assert key_points_of(Prompt(model_answers=["暑い。乾く。"], key_points=["熱"])) == ("熱",)
    assert key_points_of(Prompt(model_answers=["暑い。乾く。", "別解。"])) == ("暑い。", "乾く。")
    assert key_points_of(Prompt(reference_text="講義。")) == ()


@pytest.mark.parametrize(
    "frame", ["戦争の直接の原因として", "江戸時代の貿易について", "近代の国民国家において", "都市に住む人々にとって"]
)
def test_a_phrase_that_only_frames_a_statement_stays_with_it(frame):
    first, second = f"{frame}、米の値段が大きく上がり、", "人々の暮らしが苦しくなった。"
    assert clauses(first + second) == [first, second]
