import math

import pytest
import wordfreq

from scoring import Options, Prompt
from scoring.text import analyser_for, idf_for


def weights(text, language):
    prompt = Prompt(model_answers=[text], language=language)
    return list(map(idf_for(prompt, Options()), analyser_for(prompt, Options()).words(text)))


@pytest.mark.parametrize(
    ("language", "text"), [("ja", "する、問題、係数、ズヴォルグ"), ("en", "people voltages photosynthesis zvorgle")]
)
def test_rarer_words_weigh_more_though_their_lemmas_are_spelled_unusually(language, text):
    common, middling, rare, unknown = weights(text, language)
    assert 0 < common < 1 < middling < rare < unknown


def test_the_estimate_is_from_wordfreqs_own_figure():
    frequency = wordfreq.get_frequency_dict("ja")["係数"]
    assert weights("係数", "ja") == pytest.approx([-math.log(1 - math.exp(-300 * frequency))])


def test_longer_numbers_are_rarer():
    short, medium, long = weights("3、25、1987", "ja")
    assert short < medium < long
