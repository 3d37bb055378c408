import subprocess
import sys

import pytest

from scoring import InputError, Options, Prompt, Target, combine, explain, get_method, score

ANSWER = "都市では舗装が熱をため、排熱も多いので、郊外より気温が高くなる。緑地の減少も原因の一つである。"
PROMPT = Prompt(model_answers=["都市の気温が高くなる。"])
NO_MODELS = Options(encoder=None, entailment=None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"answers": "都市"}, "list of texts"),
        ({"answers": ["都市", None]}, "Answer 1 is None"),
        ({"method": "tfidf"}, "Choose from: auto, wd,"),
        ({"method": "bert-x"}, "Unknown method"),
        ({"axis": "style"}, "Unknown axis"),
        ({"known": {1: 3}}, "index 1"),
        ({"known": {-1: 3}}, "index -1"),
        ({"known": {"0": 3}}, "index '0'"),
        ({"known": {0: 6}}, "outside the scale"),
        ({"known": {0: float("nan")}}, "outside the scale"),
        ({"known": [3]}, "must map"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        score(PROMPT, **{"answers": ["都市"], "method": "wd"} | arguments)


def test_combine_needs_a_measurement_for_each_answer():
    with pytest.raises(InputError, match="2 answers but 1 measurements"):
        combine(PROMPT, ["都市", "気温"], [{"similarity": 1}], [Target()], "wd")


def test_ratings_and_twins_keep_their_places_among_blank_answers():
    answers = [ANSWER, "都市は暑いと思う。", "野球が好きだ。", ANSWER + "以上。"]
    plain = score(PROMPT, answers, known={1: 5, 2: 4}, options=NO_MODELS)
    padded = score(PROMPT, ["", "", *answers], known={0: 1, 3: 5, 4: 4}, options=NO_MODELS)
    assert [result.value for result in padded[2:]] == [result.value for result in plain]
    assert (plain[0].twin, padded[2].twin) == (3, 5)


def test_only_a_written_answer_has_evidence():
    assert score(PROMPT, [ANSWER], options=NO_MODELS)[0].evidence.answer_terms
    assert explain(PROMPT, " ", {}) is None


def test_bert_names_its_dropped_layers():
    assert (get_method("bert").dropped_layers, get_method("bert-10").dropped_layers) == (0, 10)


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("scoring.text.count_characters('𠮷野家')", {"numpy", "fugashi", "torch"}),
        ("scoring.score(scoring.Prompt(model_answers=['都市']), ['都市'], 'wdmidf')", {"numpy", "gensim", "torch"}),
    ],
)
def test_light_work_imports_nothing_heavy(code, heavy):
    script = f"import scoring, sys; {code}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
