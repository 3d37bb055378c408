from dataclasses import replace

import pytest

from scoring import InputError, Options, Prompt, score
from scoring.models import encoder
from scoring.models.loading import locate

HEAT = Prompt(model_answers=["都市の気温が高くなる。舗装が熱をためる。"])
COMMONS = Prompt(model_answers=["各人が家畜を増やす。牧草が食べ尽くされる。"])


@pytest.mark.parametrize("others", [[], [HEAT]])
def test_it_needs_another_prompt_to_tell_apart(others):
    with pytest.raises(InputError, match="two or more prompts"):
        score(replace(HEAT, other_prompts=others), ["都市"], "classifier")


@pytest.mark.models
def test_an_exams_prompts_share_one_repeatable_training():
    from scoring.models.classifier import SentenceClassifier

    answer, options = "街は舗装のせいで暑い。", Options(bert=encoder.DEFAULTS["ja"])
    [heat] = score(replace(HEAT, other_prompts=[COMMONS]), [answer], "classifier", options=options)
    [commons] = score(replace(COMMONS, other_prompts=[HEAT]), [answer], "classifier", options=options)
    assert heat.similarity > commons.similarity

    classes = [["各人が家畜を増やす。", "牧草が食べ尽くされる。"], ["都市の気温が高くなる。", "舗装が熱をためる。"]]
    again = SentenceClassifier(locate(options.bert, lambda *_: None), classes)
    assert again.probabilities(answer) == pytest.approx([commons.similarity, heat.similarity])
