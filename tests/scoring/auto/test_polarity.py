import pytest

from scoring.auto.passage import read_passage
from scoring.auto.polarity import reversals
from scoring.text import Analyser


@pytest.mark.parametrize(
    ("language", "truth", "claim", "expected"),
    [
        ("ja", "人口が増える。", "人口が増えない。", 1),
        ("ja", "人口が増える。", "人口は増えません。", 1),
        ("ja", "人口が増える。", "人口が減少する。", 1),
        ("ja", "人口が増える。", "人口は減らない。", 0),
        ("ja", "人口が増える。", "人口が増えなければならない。", 0),
        ("ja", "人口が増える。", "人口が増えるだけでなく、富む。", 0),
        ("ja", "人口が増える。", "都市の人口が増え、村の人口が減る。", 0),
        ("ja", "人口が増える。", "物価が下がる。", 0),
        ("ja", "人口が増える。", "人口が増えるというのは誤りである。", 1),
        ("ja", "鯨は哺乳類である。", "鯨は哺乳類ではない。", 1),
        ("en", "The circuit is closed.", "The circuit isn't closed.", 1),
        ("en", "The circuit is closed.", "The circuit is open.", 1),
        ("en", "The circuit is closed.", "The circuit is not open.", 0),
    ],
)
def test_reversals(language, truth, claim, expected):
    truths, claims = (read_passage(text, Analyser(language), language).claims for text in (truth, claim))
    assert reversals(claims, truths) == expected
