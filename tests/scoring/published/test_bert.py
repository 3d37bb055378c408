import pytest

from scoring import InputError, Options, Prompt, ResourceError, score
from scoring.models.loading import load

KEY = "都市の気温が高くなる。"
PROMPT = Prompt(model_answers=[KEY])


@pytest.fixture
def bert():
    return load(Options.bert, lambda *_: None)


@pytest.mark.models
@pytest.mark.parametrize(("method", "layer"), [("bert", 12), ("bert-2", 10)])
def test_the_similarity_is_the_cosine_of_cls_at_that_layer(bert, method, layer):
    answer = "街は暑い。緑が少ないからだ。"
    a, b = (
        bert.network(**bert.tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[layer][0, 0]
        for text in (KEY, answer)
    )
    expected = (a @ b / a.norm() / b.norm()).item()
    assert score(PROMPT, [answer], method)[0].similarity == pytest.approx(expected, abs=1e-4)


@pytest.mark.models
def test_chunks_end_with_sentences_and_lose_nothing(bert):
    from scoring.models.bert import chunks

    pieces = chunks(bert, KEY * 100)
    assert len(pieces) > 1
    assert all(len(piece) <= 512 and bert.tokenizer.decode(piece[-2:]) == "。 [SEP]" for piece in pieces)
    assert [token for piece in pieces for token in piece[1:-1]] == bert.tokenizer.encode(KEY * 100)[1:-1]
    assert [len(piece) for piece in chunks(bert, "熱" * 600)] == [512, 92]


@pytest.mark.models
def test_some_layer_must_be_left():
    with pytest.raises(InputError, match="none of the model's 12 layers"):
        score(PROMPT, [KEY], "bert-12")


@pytest.mark.models
def test_a_folder_with_the_mecab_tokenizer_of_tohokus_models(tmp_path):
    from transformers import BertConfig, BertJapaneseTokenizer, BertModel

    from scoring.models.bert import chunks

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "都市", "の", "気温", "。"]
    (tmp_path / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    mecab = {"word_tokenizer_type": "mecab", "mecab_kwargs": {"mecab_dic": "ipadic"}}
    BertJapaneseTokenizer(str(tmp_path / "vocab.txt"), **mecab).save_pretrained(tmp_path)
    BertModel(BertConfig(vocab_size=len(words), hidden_size=12, intermediate_size=12)).save_pretrained(tmp_path)
    assert chunks(load(tmp_path, lambda *_: None), "都市の気温。") == [[2, 5, 6, 7, 8, 3]]
    assert score(PROMPT, [KEY], "bert", options=Options(bert=tmp_path))[0].similarity == pytest.approx(1)


def test_bert_turned_off_is_refused():
    with pytest.raises(ResourceError, match="turned off"):
        score(PROMPT, [KEY], "bert", options=Options(bert=None))
