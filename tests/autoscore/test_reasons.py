from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.autoscore.labels import COVERAGE, FLAGS, SLIPS
from essaygrader.autoscore.reasons import essay_reasons, highlight
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.marking.trusted import load_trusted_outcomes
from scoring import Coverage, Flag, Slip
from tests.factories import SAMPLE, add_essays, make_prompt, run_jobs


@given(st.data(), st.text(max_size=30))
def test_highlights_cover_exactly_their_spans(data, text):
    offsets = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(st.sampled_from("abc"), st.tuples(offsets, offsets).map(sorted))))
    pieces = highlight(text, spans)
    assert "".join(piece.text for piece in pieces) == text
    shown = [set(piece.kinds.split()) for piece in pieces for _ in piece.text]
    assert shown == [{kind for kind, (start, end) in spans if start <= i < end} for i in range(len(text))]


def test_every_code_of_the_library_has_words():
    assert (set(FLAGS), set(COVERAGE), set(SLIPS)) == (set(Flag), set(Coverage), set(Slip))


def test_reasons_point_at_sentences_terms_and_slips(exam):
    first = "土地の人工化や排熱によって、都市の気温が周囲の郊外より高くなる現象である。"
    prompt = make_prompt(
        exam, key_points=["都市の気温が郊外より高くなる。", "温暖化の原因は温室効果ガスの増加である。"]
    )
    [essay] = add_essays(prompt, [first + "●が多いです。"])
    run_jobs()
    reasons = essay_reasons(essay, load_machine_scores(load_trusted_outcomes([prompt]))[essay.pk])
    assert [(point.coverage, point.sentence) for point in reasons.points] == [("covered", first), ("missing", "")]
    assert "郊外" in "".join(piece.text for piece in reasons.pieces if "term" in piece.kinds)
    assert {slip for slip, _, _ in reasons.slips} == {"illegible", "mixed_style"}


def test_a_trial_answer_is_scored_without_joining_the_class(prompt, essays, teacher, admin, client_of):
    run_jobs()
    client, url = client_of(teacher), reverse("teacher:trial", args=[prompt.pk])
    waiting = client.post(reverse("teacher:start_trial", args=[prompt.pk]), {"text": SAMPLE["model_answers"][0]})
    assert "hx-get" in waiting.text
    run_jobs()
    done = client.get(url)
    assert "hx-get" not in done.text
    assert done.context["score"].scores["comprehension"] == 5
    assert done.text.count("Covered") == 2
    assert len(prompt.sheets.get().scores) == len(essays)
    assert client_of(admin).get(url).status_code == 404
