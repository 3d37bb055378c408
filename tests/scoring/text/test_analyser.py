from concurrent.futures import ThreadPoolExecutor

import ipadic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import ResourceError
from scoring.text import Analyser, normalise

JAPANESE, ENGLISH = Analyser("ja"), Analyser("en")


@pytest.mark.parametrize("dictionary", ["unidic-lite", "ipadic", ipadic.DICDIR])
def test_content_words_are_nouns_verbs_and_adjectives(dictionary):
    words = Analyser("ja", dictionary).words("東京の重要な気温が、とても高かったので（二十五度）歩いた●%")
    assert words == ["東京", "重要", "気温", "高い", "25", "度", "歩く"]


def test_an_unknown_dictionary_is_refused(tmp_path):
    with pytest.raises(ResourceError, match="Choose from unidic-lite"):
        Analyser("ja", "neologd")
    (tmp_path / "sys.dic").write_text("not a dictionary")
    with pytest.raises(ResourceError, match="cannot load"):
        Analyser("ja", str(tmp_path))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("条件をみたす", "条件を満たした"),
        ("ＧＤＰとｴﾈﾙｷﾞｰ", "gdpとエネルギー"),
        ("コンピュータ", "コンピューター"),
        ("都市\0気温", "都市と気温"),
    ],
)
def test_spellings_of_a_word_match(one, other):
    assert JAPANESE.words(one) == JAPANESE.words(other) != []


@pytest.mark.parametrize(
    ("analyser", "spellings", "numbers"),
    [
        (JAPANESE, ["三", "３", "3", "三つ"], ["3"]),
        (JAPANESE, ["二千五百", "2,500", "２５００", "二五〇〇"], ["2500"]),
        (JAPANESE, ["3万5000", "三万五千", "3.5万"], ["35000"]),
        (JAPANESE, ["一・五", "１．５", "1.50"], ["1.5"]),
        (JAPANESE, ["1,2", "1 2", "1\n二"], ["1", "2"]),
        (ENGLISH, ["Twenty-five", "twenty five", "25"], ["25"]),
        (ENGLISH, ["three hundred thousand", "300,000", "0.3 million"], ["300000"]),
        (ENGLISH, ["two three", "2-3"], ["2", "3"]),
    ],
)
def test_numbers_have_one_spelling(analyser, spellings, numbers):
    assert [analyser.words(spelling) for spelling in spellings] == [numbers] * len(spellings)


def test_english_is_stemmed_less_stop_words():
    assert ENGLISH.words("The bulbs aren’t connected, and it's Bulb A's connection.") == ["bulb", "connect"] * 2


def test_synonyms_match_in_any_form_and_groups_that_share_a_word_merge():
    analyser = Analyser("ja", synonyms=[["自動車", "車"], ["増加する", "増える"], ["マイカー", "車"], ["", " "]])
    assert analyser.words("自動車が増えた") == analyser.words("マイカーの増加") == analyser.words("車の増加")
    assert JAPANESE.words("自動車が増えた") != JAPANESE.words("車の増加")


def test_the_longest_synonym_wins():
    analyser = Analyser("en", synonyms=[["battery", "cell"], ["phone", "cell phone"]])
    assert analyser.words("cell phones and a cell") == ENGLISH.words("phone battery")


def test_compounds_join_nouns_that_touch():
    assert JAPANESE.compounds("ジニ係数と所得 格差の3要因") == ["ジニ係数", "所得", "格差", "3", "要因"]


def test_spans_point_into_the_text_as_written():
    text = "　ｶﾞｲﾄﾞは\u200b㌔を、二十五回みたさなかった"
    assert [text[slice(*term.span)] for term in JAPANESE.terms(text)] == ["ｶﾞｲﾄﾞ", "㌔", "二十五", "回", "みたさ"]
    negation = JAPANESE.tokens(text)[-2]
    assert (text[slice(*negation.span)], negation.lemma, negation.pos) == ("なかっ", "ない", "助動詞")
    assert negation.form.startswith("連用形")


@pytest.mark.parametrize("analyser", [JAPANESE, ENGLISH])
@given(text=st.text(st.characters() | st.sampled_from("都市はｶﾞか\u3099\u200b\0三万1,.・ \t\nㄱㅏ㍿")))
def test_any_text_gives_tokens_in_order_that_lose_nothing(analyser, text):
    tokens = analyser.tokens(text)
    assert "".join("".join(token.surface for token in tokens).split()) == "".join(normalise(text).split())
    assert all(0 <= token.span[0] < token.span[1] <= len(text) for token in tokens)
    assert [token.span for token in tokens] == sorted(token.span for token in tokens)
    assert [term.word for term in analyser.terms(text)] == analyser.words(text)
    assert analyser.tokens_and_terms(text) == (tokens, analyser.terms(text))


def test_a_very_long_text_is_read_to_its_end():
    assert JAPANESE.words("都市の気温。" * 50_000 + " " * 70_000 + "緑地")[-3:] == ["都市", "気温", "緑地"]


def test_threads_share_an_analyser():
    texts = [f"{number}人が都市を歩いた。" * 20 for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(JAPANESE.words, texts)) == list(map(JAPANESE.words, texts))
