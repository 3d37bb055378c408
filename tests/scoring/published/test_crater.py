from dataclasses import replace

from scoring import Prompt, Result, score
from scoring.published.crater import CurvePoint, decision_quality

PROMPT = Prompt(model_answers=["光、温められた、地面、蒸発、水蒸気、特に多い、地方"])
ANSWER = "地面、蒸発、水蒸気、特に多い、地方"


def test_the_articles_example():
    [result] = score(PROMPT, [ANSWER], "crater")
    assert result.details == {"recall": 5 / 7, "precision": 5 / 5, "right": 1}
    assert (result.score, result.similarity) == (5, 5 / 7)


def test_right_needs_both_the_recall_floor_and_the_precision_threshold():
    prompt = replace(PROMPT, recall_floor=0.5, precision_threshold=0.6)
    answers = [ANSWER, "地面、蒸発", ANSWER + "、野球、音楽、映画、料理"]
    assert [result.score for result in score(prompt, answers, "crater")] == [5, 1, 1]


def test_any_key_may_match_with_synonyms_and_numerals():
    prompt = Prompt(model_answers=["地面", "三台の自動車"], synonyms=[["自動車", "車"]])
    assert [result.similarity for result in score(prompt, ["３台の車", "3台の自動車"], "crater")] == [1, 1]


def test_sentence_correctness():
    prompt = replace(PROMPT, correct_sentences=["地面が、温められる。"])
    results = score(prompt, ["地面が温められる", "地面が温められる。雨が降る。", "雨が降る。"], "crater")
    assert [result.details["sentence_correctness"] for result in results] == [1, 0.5, 0]


def test_hit_and_false_alarm_rates_along_the_curve():
    def result(recall, precision=1):
        return Result(details={"recall": recall, "precision": precision, "right": recall >= 0.5 and precision == 1})

    results = [result(1), result(0.5), result(0.5), result(0), result(1, 0.1), result(1), Result()]
    quality = decision_quality(results, [True, True, False, False, False, None, True], precision_threshold=0.5)
    assert (quality.n, quality.hit_rate, quality.false_alarm_rate) == (5, 1, 1 / 3)
    assert quality.curve == (CurvePoint(1, 0.5, 0, 1), CurvePoint(0.5, 1, 1 / 3, 2 / 3), CurvePoint(0, 1, 2 / 3, 0.5))
    assert decision_quality([result(1)], [True]).false_alarm_rate is None
