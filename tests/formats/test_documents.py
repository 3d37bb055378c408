import pytest

from essaygrader.formats.documents import read_document
from essaygrader.formats.errors import FormatError
from tests.formats.builders import docx, pdf, run, xlsx


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_text(encoding):
    assert read_document("a.txt", "\r\n　①髙い。\r\n暑\0い。 \r\n".encode(encoding)) == "　①髙い。\n暑い。"
    assert read_document("a.txt", "".encode(encoding)) == ""


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (f"<w:ins>{run('高い')}</w:ins><w:del><w:r><w:delText>低い</w:delText><w:br/></w:r></w:del>", "高い"),
        (f"<w:moveFrom>{run('先')}</w:moveFrom>{run('後')}<w:moveTo>{run('先')}</w:moveTo>", "後先"),
        (f"<w:r><w:ruby><w:rt>{run('ほそう')}</w:rt><w:rubyBase>{run('舗装')}</w:rubyBase></w:ruby></w:r>", "舗装"),
        (
            r"<w:r><w:fldChar/><w:instrText>EQ \* jc2 \o\ad(\s\up 9(ほそう),</w:instrText>"
            "<w:instrText>舗装)</w:instrText><w:fldChar/></w:r>",
            "舗装",
        ),
        (f"{run('a')}<w:r><w:rPr><w:vanish/></w:rPr><w:t>keywords</w:t></w:r><w:r><w:br/></w:r>{run('b')}", "a\nb"),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('前')}</w:p><w:p>{run('後')}", "前後"),
        (f"{run('表')}</w:p><w:tbl><w:tr><w:tc><w:p>{run('中')}</w:p></w:tc></w:tr></w:tbl><w:p>", "表\n中"),
        (
            f"<mc:AlternateContent><mc:Choice>{run('枠')}</mc:Choice><mc:Fallback>{run('枠')}</mc:Fallback>"
            "</mc:AlternateContent>",
            "枠",
        ),
    ],
    ids=["tracked", "moved", "ruby", "ruby field", "hidden", "joined", "table", "text box"],
)
def test_word(paragraph, expected):
    assert read_document("a.docx", docx(f"<w:p>{paragraph}</w:p>")) == expected


def test_html():
    markup = "<!DOCTYPE html><html><body><p>　<b>都市</b> &gt; <ruby>郊外<rt>こうがい</rt></ruby><br>夜</p>\n<p>朝</p>"
    assert read_document("onlinetext.html", markup.encode()) == "　都市 > 郊外\n夜\n朝"


def test_pdf():
    assert read_document("a.pdf", pdf("Cities are hot.", "Roads store heat.")) == "Cities are hot.\nRoads store heat."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf("", "2"), "Transcribe"),
        ("cover.pdf", pdf("Cover sheet", ""), "Transcribe"),
        ("a.pdf", pdf("Hot.", password="secret"), "password"),
        ("photo.docx", docx("<w:p><w:r><w:drawing><w:blip/></w:drawing></w:r></w:p>"), "Transcribe"),
        ("a.docx", docx("<w:p>")[:-9], "damaged"),
        ("a.docx", docx("<w:p>"), "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "docx"),
        ("a.xlsx", xlsx({"A": []}), "not a document"),
        ("a.txt", bytes(range(256)), "UTF-8"),
        ("a.txt", "都市は暑い".encode()[:-1], "UTF-8"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_file_and_the_cause(name, data, cause):
    with pytest.raises(FormatError, match=f"{name}: .*{cause}"):
        read_document(name, data)
