import bz2
import json
import lzma
import math

import numpy as np
import pytest

from scoring import InputError, Options, Prompt, ResourceError, score
from scoring.corpus import build as building
from scoring.text import idf_for

TEXTS = ["都市の気温と舗装。", "都市の排熱と気温。", "野球の投手と打者。", "野球の打者と球場。"]
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
PROMPT = Prompt(model_answers=["都市の舗装"])


@pytest.fixture
def build(tmp_path):
    def build(files, idf_only=True):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        sources = sorted({tmp_path / name.split("/")[0] for name in files})
        return building.build_corpus(sources, tmp_path / "out", "ja", "unidic-lite", lambda *_: None, idf_only=idf_only)

    return build


def dump():
    pages = [(0, f"{{{{注意|天気}}}}'''{text}'''") for text in TEXTS] + [(0, "#転送 [[都市]]"), (1, "都市のノート")]
    body = "".join(
        f"<page><title>題</title><ns>{space}</ns><id>1</id><revision><text>{text}</text></revision></page>"
        for space, text in pages
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": '\ufeff{"index": {}}\r\n\r\n' + LINES},
        {"a.JSONL.xz": lzma.compress(LINES.encode())},
        {"jawiki-pages-articles1.xml-p1p9.bz2": bz2.compress(dump().encode())},
        {f"texts/{n}.txt": text.encode("cp932") for n, text in enumerate(TEXTS)} | {"texts/photo.png": b"\x89"},
    ],
)
def test_every_source_gives_equation_5(build, files):
    idf = idf_for(PROMPT, Options(corpus=build(files).folder))
    assert [idf("都市"), idf("舗装"), idf("天気")] == [math.log(4 / 2), math.log(4), math.log(4)]


@pytest.mark.parametrize("method", ["lsi", "lda", "wdvec"])
def test_the_models_are_used_and_hold_no_pickles(build, method):
    folder = build({"a.jsonl": LINES * 30}, idf_only=False).folder
    near, far = score(PROMPT, ["排熱と気温", "投手と球場"], method, options=Options(corpus=folder, encoder=None))
    assert near.similarity > far.similarity
    assert near.notes == ()
    assert {path.suffix for path in folder.iterdir()} == {".json", ".npz", ".bin"}
    with np.load(folder / "topics.npz", allow_pickle=False) as arrays:
        assert all(array.size for array in arrays.values())


@pytest.mark.parametrize(("name", "separator"), [("df.tsv", "\t"), ("df.csv", ","), ("df.csv", ";")])
def test_a_table_of_spellings_gives_idf_by_lemma(build, name, separator):
    table = "Title\nWord count Documents\n満たす 9 50.0\nみたす 9 20\n\n都市 9 10\n[TOTAL] 9 100\n".replace(
        " ", separator
    )
    idf = idf_for(PROMPT, Options(corpus=build({name: table, "a.jsonl": LINES}).folder))
    assert [idf("満たす"), idf("都市")] == [math.log(100 / 60), math.log(100 / 10)]


def test_rebuilding_replaces_everything_and_a_failure_nothing(build):
    options = Options(corpus=build({"a.jsonl": LINES}, idf_only=False).folder)
    with pytest.raises(InputError):
        build({"b.jsonl": LINES + "{"})
    assert score(PROMPT, ["都市"], "lsi", options=options)[0].notes == ()
    build({"df.tsv": "word\tdocuments\n都市\t1\n[TOTAL]\t9\n"})
    assert score(PROMPT, ["都市"], "lsi", options=options)[0].notes == ("no_corpus",)
    assert idf_for(PROMPT, options)("都市") == math.log(9)


def test_the_count_of_words_is_bounded(build, monkeypatch):
    monkeypatch.setattr(building, "MOST_WORDS_COUNTED", 20)
    lines = "".join(json.dumps({"text": f"都市の{number}"}) + "\n" for number in range(100))
    frequencies = build({"a.jsonl": lines}).document_frequencies()
    assert len(frequencies) <= 20
    assert frequencies["都市"] == 100


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.pdf": "x"}, "no known kind"),
        ({"a.txt": "都市"}, "two or more documents"),
        ({"a.jsonl": '{"body": "都市"}'}, 'line 1: there is no "text"'),
        ({"a.jsonl.xz": lzma.compress(LINES.encode())[:-30]}, "cannot be read"),
        ({"a.jsonl.gz": "plain"}, "cannot be read"),
        ({"a.xml": dump()[:-30]}, "cannot be read"),
        ({"a.xml": "<html><p/></html>"}, "cannot be read"),
        ({"a.tsv": "word\tcount\n"}, "columns word and documents"),
        ({"a.tsv": "word\tdocuments\n都市\tmany\n"}, "line 2"),
        ({"a.tsv": "word\tdocuments\n都市\t5\t3\n"}, "3 cells for 2 columns"),
        ({"a.tsv": "word\tdocuments\n都市\t3\n"}, "TOTAL"),
        ({"out/notes.txt": "都市"}, "holds other files"),
    ],
)
def test_bad_sources_are_named(build, files, message):
    with pytest.raises(InputError, match=message):
        build(files)


def test_a_corpus_serves_only_its_language_dictionary_and_version(build, tmp_path):
    folder = build({"a.jsonl": LINES}).folder
    english = Prompt(model_answers=["city"], language="en")
    assert idf_for(english, Options(corpus=folder)) is idf_for(english, Options())
    with pytest.raises(ResourceError, match="built with the dictionary unidic-lite"):
        idf_for(PROMPT, Options(corpus=folder, dictionary="ipadic"))
    with pytest.raises(ResourceError, match="is not a corpus"):
        idf_for(PROMPT, Options(corpus=tmp_path))
    (folder / "corpus.json").write_text('{"version": 0}')
    with pytest.raises(ResourceError, match="another version"):
        idf_for(PROMPT, Options(corpus=folder))


@pytest.mark.parametrize("encoding", ["euc-jp", "iso-2022-jp"])
def test_a_text_in_another_encoding_is_refused_and_not_counted_as_garbage(build, encoding):
    with pytest.raises(InputError, match="encoding"):
        build({f"texts/{n}.txt": text.encode(encoding) for n, text in enumerate(TEXTS)})
