from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Coverage, Prompt, Slip, score


def cut(text, spans):
    return [text[start:end] for start, end in spans]


def test_each_key_point_is_covered_partly_covered_or_missing(japanese, words_only):
    answer = "　まず酸素が放出される。植物は葉緑体で光のエネルギーを使って、水と二酸化炭素から糖を作る。"
    [result] = score(japanese, [answer], options=words_only)
    first, second, third = result.evidence.points
    assert result.coverage == (Coverage.COVERED, Coverage.PARTLY, Coverage.MISSING)
    assert result.coverage == tuple(point.coverage for point in result.evidence.points)
    assert cut(answer, [first.sentence, second.sentence]) == [answer[12:], "まず酸素が放出される。"]
    assert third.sentence is None


def test_a_denied_point_is_not_covered(words_only):
    prompt = Prompt(key_points=["都市の気温が上がる。"])
    said, denied, opposite = score(
        prompt, ["都市の気温が上がる。", "都市の気温が上がらない。", "都市の気温が下がる。"], options=words_only
    )
    assert (said.coverage, denied.coverage, opposite.coverage) == (("covered",), ("missing",), ("missing",))


def test_shared_terms_are_located_in_the_nearest_model_answer(japanese, words_only):
    prompt = replace(japanese, model_answers=[*japanese.model_answers, "葉はデンプンを蓄える。"])
    answer = "ﾃﾞﾝﾌﾟﾝを葉に蓄えた。"
    evidence = score(prompt, [answer], options=words_only)[0].evidence
    assert evidence.reference == "葉はデンプンを蓄える。"
    assert cut(answer, evidence.answer_terms) == ["ﾃﾞﾝﾌﾟﾝ", "葉", "蓄え"]
    assert cut(evidence.reference, evidence.reference_terms) == ["葉", "デンプン", "蓄える"]


def test_only_what_a_teacher_would_call_a_term_is_marked(words_only):
    text = "第一に、二酸化炭素のために、熱によって気温が上がることがある。"
    evidence = score(Prompt(model_answers=[text]), [text], options=words_only)[0].evidence
    assert cut(text, evidence.answer_terms) == ["二酸化炭素", "熱", "気温", "上がる"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("糖を作る。酸素も出ます。これが光合成である。", [(Slip.MIXED_STYLE, "出ます")]),
        ("糖を作ります。酸素も出る。これが光合成です。", [(Slip.MIXED_STYLE, "出る")]),
        ("先生は「すごく大切です」と述べた。糖を作る。", []),
        ("糖を作るけど、酸素も出してる。", [(Slip.SPOKEN_FORM, "けど"), (Slip.SPOKEN_FORM, "てる")]),
        ("糖を作る。なので重要である。", [(Slip.SPOKEN_FORM, "なので")]),
        ("重要なので、糖を捨てる。", []),
        ("葉●体で糖を作る。", [(Slip.ILLEGIBLE, "●")]),
        ("● 糖を作る。", []),
        ("糖を作り、" * 21 + "育つ。", [(Slip.LONG_SENTENCE, "糖を作り、" * 21 + "育つ。")]),
    ],
)
def test_slips_of_writing(japanese, words_only, answer, expected):
    slips = score(japanese, [answer], options=words_only)[0].evidence.slips
    assert [(slip, answer[start:end]) for slip, (start, end) in slips] == expected


def test_slips_lower_the_writing_score_in_english_too(english, words_only):
    clean = "The hull is hollow, so it pushes aside as much water as the whole ship weighs."
    sloppy = "yeah the hull is kinda hollow and stuff so its gonna push aside water and float you know"
    good, poor = score(english, [clean, sloppy], axis="writing", options=words_only)
    assert good.score >= 4 > poor.score


@given(answer=st.text("植物は糖を作る。ない、です！「」●\n 　aｶﾞ1.\u200b", min_size=1, max_size=60))
def test_every_span_lies_within_its_text(japanese, words_only, answer):
    if evidence := score(japanese, [answer], options=words_only)[0].evidence:
        sentences = [point.sentence for point in evidence.points if point.sentence]
        for start, end in (*evidence.answer_terms, *sentences, *(span for _, span in evidence.slips)):
            assert 0 <= start < end <= len(answer)
