import gzip

import pytest

from scoring import Options, Prompt, ResourceError, score

PROMPT = Prompt(model_answers=["都市"])
VECTORS = "4 2\n都市 1 0\n町 4 3\n野球 0 2\n満たす 3 4\n".encode()


@pytest.mark.parametrize(("name", "content"), [("words.txt", VECTORS), ("words.txt.gz", gzip.compress(VECTORS))])
def test_equations_18_19_and_14(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    results = score(PROMPT, ["都市", "町", "みたした", "都市と野球"], "wdvec", options=Options(vectors=tmp_path / name))
    assert [result.similarity for result in results] == pytest.approx([1, 0.8, 0.6, 5**-0.5])
    assert [result.score for result in results] == [5, 4, 2, 1]
    assert results[0].notes == ()


def test_missing_or_wrong_vectors_are_named(tmp_path):
    (tmp_path / "essay.txt").write_text("都市の気温\n", encoding="utf-8")
    for options, message in [
        (Options(vectors=tmp_path / "none.txt"), "does not exist"),
        (Options(vectors=tmp_path / "essay.txt"), "not in word2vec format"),
        (Options(encoder=None), "none of them is set"),
    ]:
        with pytest.raises(ResourceError, match=message):
            score(PROMPT, ["都市"], "wdvec", options=options)


@pytest.mark.models
def test_the_encoder_stands_in_and_results_say_so():
    near, far = score(PROMPT, ["都会", "野球"], "wdvec")
    assert near.similarity > far.similarity
    assert near.notes == ("no_vectors",)
