"""What every method promises."""

import json
import math
from dataclasses import fields, replace

import pytest

from scoring import AXES, METHODS, Options, Prompt, Result, Target, combine, get_method, measure, score
from scoring.models import encoder

MODEL_ANSWER = "舗装と排熱によって、都市の気温が郊外より高くなる。緑地が減ると、蒸発による冷却も失われる。"
OFF_TOPIC = "昨日は友人と野球を見に行き、帰りにラーメンを食べた。"
CLASS = [
    MODEL_ANSWER,
    "都市では舗装が熱をため、排熱も多いので、気温が高くなる。",
    "都市は暑い。",
    OFF_TOPIC,
    "しかし緑地が減ると蒸発が少なくなり、つまり冷却が失われます。",
]
PROMPT = Prompt(
    question="ヒートアイランド現象の原因を説明しなさい。",
    model_answers=[MODEL_ANSWER],
    other_prompts=[Prompt(model_answers=["共有の牧草地では、各人が家畜を増やす。その結果、草が食べ尽くされる。"])],
)
WITHOUT_MODELS = Options(encoder=None, entailment=None, bert=None)
# The encoder is a small BERT, and so stands in for the large one.
WITH_MODELS = Options(bert=encoder.DEFAULTS["ja"])
NEED_MODELS = ("wdvec", "bert", "bert-2", "classifier")


@pytest.fixture(
    params=[
        *(pytest.param((name, WITHOUT_MODELS), id=name) for name in METHODS if name not in NEED_MODELS),
        *(
            pytest.param((name, WITH_MODELS), id=f"{name}-with-models", marks=pytest.mark.models)
            for name in ("auto", *NEED_MODELS)
        ),
    ]
)
def setup(request):
    return request.param


@pytest.fixture
def run(setup):
    method, options = setup
    return lambda answers, prompt=PROMPT, **more: score(prompt, answers, method, options=options, **more)


def assert_on_scale(results, low=1, high=5):
    for result in results:
        assert type(result.score) is int
        assert low <= result.score <= high
        assert abs(result.value - result.score) <= 0.5
        assert math.isfinite(result.similarity)


def test_the_model_answer_beats_an_answer_about_something_else(run):
    results = run(CLASS)
    assert_on_scale(results)
    assert results[0].score > results[3].score
    assert results[0].similarity > results[3].similarity


def test_blank_answers_get_nothing_and_change_nothing(run):
    blank, *results, spaces = run(["", *CLASS, " 　\n\u200b"])
    assert blank == spaces == Result()
    assert [result.value for result in results] == [result.value for result in run(CLASS)]
    assert run([""]) == [Result()]
    assert run([]) == []


@pytest.mark.parametrize("copies", [1, 3])
def test_a_single_answer_and_identical_answers(run, copies):
    results = run([MODEL_ANSWER] * copies)
    assert_on_scale(results)
    assert len({result.value for result in results}) == 1


def test_very_long_answers(run):
    assert_on_scale(run([MODEL_ANSWER * 60, "あ" * 3000, OFF_TOPIC]))


def test_odd_characters(run):
    odd = [
        "●●●",
        "𠮷野家👨‍👩‍👧",
        "都市\0気温",
        "\ud83d都市",
        "ﾄｼﾉｷｵﾝ",
        "。。。",
        "=1+1",
        "[SEP] <s>",
        "مدينة",
        "9" * 400,
    ]
    assert_on_scale(run(odd))


def test_results_repeat_in_any_order(run):
    forwards, backwards = run(CLASS), run(CLASS[::-1])[::-1]
    assert run(CLASS) == forwards
    assert [result.score for result in backwards] == [result.score for result in forwards]
    assert [result.value for result in backwards] == pytest.approx([result.value for result in forwards])


def test_measuring_one_by_one_and_storing_as_json_changes_nothing(setup, run):
    method, options = setup
    stored = [json.dumps(measure(PROMPT, [answer], method, options)[0], allow_nan=False) for answer in CLASS]
    [results] = combine(PROMPT, CLASS, [json.loads(each) for each in stored], [Target()], method)
    assert results == [replace(result, evidence=None) for result in run(CLASS)]


def test_an_answers_own_rating_never_changes_its_result(run):
    low, high = (run(CLASS, known={0: 5, 1: own, 3: 1})[1] for own in (1, 5))
    assert low == high


@pytest.mark.parametrize("axis", AXES)
def test_every_axis_on_another_scale(run, axis):
    assert_on_scale(run(CLASS, replace(PROMPT, scale=(0, 10)), axis=axis), 0, 10)


@pytest.mark.parametrize("source", [{"reference_text": MODEL_ANSWER}, {"key_points": MODEL_ANSWER.split("。")}])
def test_without_a_model_answer(run, source):
    results = run(CLASS, replace(PROMPT, model_answers=[], **source))
    assert results[0].similarity > results[3].similarity


def test_a_model_answer_without_content_words(run):
    assert_on_scale(run(CLASS, replace(PROMPT, question="", model_answers=["はい。"])))


def test_english(run):
    key = "The switch opens the circuit. No current reaches the bulb."
    other = Prompt(model_answers=["Plants turn light into sugar. They give off oxygen."], language="en")
    prompt = Prompt(model_answers=[key], language="en", other_prompts=[other])
    good, poor = run([key, "Plants need light and water."], prompt)
    assert good.score > poor.score


def test_progress_reaches_the_end(run):
    reports = []
    run(CLASS, progress=lambda *report: reports.append(report))
    assert reports[-1] == ("measure", len(CLASS), len(CLASS))


def test_a_method_says_whether_it_loads_models(setup):
    method, options = setup
    assert bool(get_method(method).models(PROMPT, options)) == (options is WITH_MODELS)


def test_a_method_reads_only_the_resources_and_parameters_that_it_declares(setup, run):
    name, options = setup
    method = get_method(name)
    unusable = {field.name: "/no/such/thing" for field in fields(Options) if field.name not in ("cache", "precision")}
    if method.consults_llm:
        del unusable["llm_url"]
    others = {"other_prompts": [], "correct_sentences": [CLASS[2]], "recall_floor": 1, "precision_threshold": 1}
    assert set(method.optional_resources) <= set(method.resources) <= unusable.keys()
    options = replace(options, **{key: value for key, value in unusable.items() if key not in method.resources})
    prompt = replace(PROMPT, **{key: value for key, value in others.items() if key not in method.parameters})
    assert score(prompt, CLASS, name, options=options) == run(CLASS)


def test_a_method_says_whether_it_gives_reasons(setup, run):
    assert (run(CLASS)[1].evidence is not None) == get_method(setup[0]).explains


def test_each_method_has_a_title_and_a_description_of_its_own():
    methods = [get_method(name) for name in METHODS]
    assert len({each.title for each in methods}) == len({each.description for each in methods}) == len(METHODS)
