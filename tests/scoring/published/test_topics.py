import numpy as np
import pytest

from scoring import Prompt, score
from scoring.models.topics import Bags, Lda, Lsi, Vocabulary
from scoring.published.cosine import cosine

VOCABULARY = Vocabulary(list("abcdef"), [1.0, 2.0, 0.5, 3.0, 1.5, 1.0])


def test_lsi_divides_by_the_singular_values():
    documents = ["aaaab", "abc", "cde", "ef"]

    def tfidf(text):
        return np.array([text.count(word) for word in VOCABULARY.words]) * VOCABULARY.idf

    w, s, _ = np.linalg.svd(np.array([tfidf(text) for text in documents]).T, full_matrices=False)
    model = Lsi(VOCABULARY, Lsi.fit(Bags(VOCABULARY, documents, 4), 4))
    found = cosine(model.vector("aad"), model.vector("bcc"))
    assert found == pytest.approx(cosine(tfidf("aad") @ w / s, tfidf("bcc") @ w / s), abs=1e-5)
    assert found != pytest.approx(cosine(tfidf("aad") @ w, tfidf("bcc") @ w), abs=0.01)


def test_lda_is_seeded_and_finds_words_that_go_together():
    bags = Bags(VOCABULARY, ["aabbcc" * 5, "ddeeff" * 5] * 2, 4)
    first, second = (Lda(VOCABULARY, Lda.fit(bags, 4)) for _ in range(2))
    assert first.vector("aab").tolist() == second.vector("aab").tolist()
    assert first.vector("aab").sum() == pytest.approx(1)
    assert cosine(first.vector("aab"), first.vector("bcc")) > cosine(first.vector("aab"), first.vector("def"))


@pytest.mark.parametrize("method", ["lsi", "lda"])
def test_without_a_corpus_one_sentence_still_ranks_answers_and_results_say_so(method):
    key = "舗装と排熱で都市の気温が上がる。"
    whole, part, nothing = score(Prompt(model_answers=[key]), [key, "都市の気温。", "野球。"], method)
    assert whole.similarity > part.similarity > nothing.similarity == 0
    assert whole.notes == ("no_corpus",)
