"""What `auto` promises about a class. These run from words alone; test_meaning.py adds the models."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import AXES, InputError, Prompt, Target, combine, measure, score
from scoring.agreement import qwk
from scoring.auto import classroom
from scoring.auto.key import key_for


def texts(answers):
    return [answer.text for answer in answers]


def finals(answers, axis="comprehension"):
    return [answer.final(axis) for answer in answers]


@pytest.mark.parametrize("axis", AXES)
def test_it_agrees_with_the_demos_labels(demo, words_only, axis):
    kappas = [
        qwk(finals(answers, axis), [r.score for r in score(prompt, texts(answers), axis=axis, options=words_only)])
        for prompt, answers in demo
    ]
    assert fmean(kappas) > 0.5


def test_a_strong_class_scores_above_a_weak_one(demo, words_only):
    def mean_score(prompt, answers, levels):
        chosen = [answer.text for answer in answers if answer.final("comprehension") in levels]
        return fmean(result.score for result in score(prompt, chosen, options=words_only))

    assert fmean(mean_score(*each, (4, 5)) - mean_score(*each, (1, 2)) for each in demo) > 1


@pytest.mark.parametrize("scale", [(1, 5), (0, 1), (0, 100), (-2, 2)])
@pytest.mark.parametrize("language", ["japanese", "english"])
def test_alone_the_model_answer_gets_the_top_and_a_shrug_the_bottom_half(request, words_only, language, scale):
    prompt = replace(request.getfixturevalue(language), scale=scale)
    [best] = score(prompt, prompt.model_answers, options=words_only)
    [shrug] = score(prompt, ["わかりません。" if language == "japanese" else "I do not know."], options=words_only)
    assert best.score == scale[1]
    assert shrug.value < fmean(scale)


@pytest.mark.parametrize(("asked", "answered"), [(0, 3), (5, 2)])
def test_a_class_that_answers_another_question_is_flagged_and_not_lifted(demo, words_only, asked, answered):
    results = score(demo[asked][0], texts(demo[answered][1]), options=words_only)
    assert fmean("off_topic" in result.flags for result in results) > 0.25
    assert fmean(result.score for result in results) < 1.6


@pytest.mark.parametrize("lecture", [True, False])
def test_an_open_question_is_told_from_one_that_asks_for_the_lectures_example(demo, words_only, lecture):
    prompts = [prompt if lecture else replace(prompt, reference_text="") for prompt, _ in demo]
    assert [key_for(prompt, words_only).is_open for prompt in prompts] == [False, False, True] * 2


def test_it_learns_how_strict_the_raters_are(demo, words_only):
    prompt, answers = demo[1]
    strict, lenient = (
        score(prompt, texts(answers), known=dict.fromkeys(range(20), rating), options=words_only)[20:]
        for rating in (1.5, 5)
    )
    assert fmean(result.value for result in strict) < 2
    assert fmean(result.value for result in lenient) > 4.3


def test_it_learns_what_the_raters_value_even_in_a_class_too_large_to_be_exact(demo, words_only, monkeypatch):
    monkeypatch.setattr(classroom, "LANDMARKS", 60)
    prompt, essays = demo[2][0], texts(demo[2][1]) + texts(demo[5][1])
    ratings = [1] * 60 + [5] * 60  # The opposite of what the signals say.
    results = score(prompt, essays, known=dict(enumerate(ratings)), options=words_only)
    assert qwk(ratings, [result.score for result in results]) > 0.5


def test_random_ratings_earn_no_agreement(demo, words_only):
    draw, kappas = random.Random(1), []
    for prompt, answers in demo:
        noise = [draw.randint(1, 5) for _ in answers]
        results = score(prompt, texts(answers), known=dict(enumerate(noise)), options=words_only)
        kappas.append(qwk(noise, [result.score for result in results]))
    assert fmean(kappas) < 0.15


@pytest.fixture(scope="module")
def small_class(demo, words_only):
    prompt, answers = demo[0]
    essays = texts(answers[:10]) + texts(answers[:2])
    return prompt, essays, measure(prompt, essays, options=words_only)


ratings = st.dictionaries(st.integers(0, 11), st.floats(1, 5))


@given(known=ratings, own=st.integers(0, 11), rating=st.floats(1, 5), axis=st.sampled_from(AXES))
def test_giving_or_changing_a_rating_never_moves_that_text(small_class, known, own, rating, axis):
    prompt, essays, measurements = small_class
    others = {index: value for index, value in known.items() if index != own}
    targets = [Target(axis, known=others), Target(axis, known=others | {own: rating})]
    before, after = combine(prompt, essays, measurements, targets)
    for index in (index for index, essay in enumerate(essays) if essay == essays[own]):
        assert after[index].value == pytest.approx(before[index].value, abs=2e-6)
        assert after[index].uncertainty == pytest.approx(before[index].uncertainty, abs=2e-6)
        assert after[index].value == after[own].value


@settings(max_examples=25)
@given(known=ratings, order=st.permutations(range(12)))
def test_the_order_of_answers_changes_nothing(small_class, known, order):
    prompt, essays, measurements = small_class
    [plain] = combine(prompt, essays, measurements, [Target(known=known)])
    moved = Target(known={order.index(index): value for index, value in known.items()})
    [shuffled] = combine(prompt, [essays[i] for i in order], [measurements[i] for i in order], [moved])
    assert [replace(result, twin=None) for result in shuffled] == [replace(plain[i], twin=None) for i in order]


def test_the_least_sure_fifth_holds_many_of_the_large_errors(demo, words_only):
    judged = [
        (result.uncertainty, abs(result.score - final) >= 2)
        for prompt, answers in demo
        for result, final in zip(score(prompt, texts(answers), options=words_only), finals(answers), strict=True)
    ]
    errors = [is_large for _, is_large in sorted(judged, key=lambda pair: -pair[0])]
    assert sum(errors[: len(errors) // 5]) / sum(errors) > 0.25


def test_synonyms_count_as_the_same_word(words_only):
    prompt, answer = Prompt(model_answers=["自動車が増えて、渋滞が起きる。"]), ["車が増えて、混雑が起きる。"]
    [plain] = score(prompt, answer, options=words_only)
    [taught] = score(replace(prompt, synonyms=[["自動車", "車"], ["渋滞", "混雑"]]), answer, options=words_only)
    assert taught.similarity > plain.similarity + 0.5


def test_a_key_point_of_invisible_characters_is_refused(words_only):
    with pytest.raises(InputError, match="invisible"):
        score(Prompt(key_points=["暑い。", "\u200b"]), ["暑い。"], options=words_only)


def test_a_measurement_is_small_and_knows_no_scale(demo, words_only):
    prompt, answers = demo[1]
    found = measure(prompt, texts(answers), options=words_only)
    assert measure(replace(prompt, scale=(0, 100)), texts(answers), options=words_only) == found
    assert max(len(json.dumps(each)) for each in found) < 5000


def test_scoring_from_words_imports_no_model_library():
    script = (
        "import sys, scoring;"
        "options = scoring.Options(encoder=None, entailment=None);"
        "scoring.score(scoring.Prompt(model_answers=['都市は暑い。']), ['暑い。'], options=options);"
        "sys.exit(bool({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
