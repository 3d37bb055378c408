import pytest

from essaygrader.formats.documents import read_document
from essaygrader.formats.errors import FormatError
from tests.formats.builders import SCAN, WORD, docx, odt, pdf, run, xlsx, zipped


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


def styled(properties, text):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def part(name, text):
    return f"<w:{name}>{run(text)}</w:{name}>"


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (
            styled("<w:strike/>", "低い") + styled("<w:dstrike/>", "安い") + styled('<w:strike w:val="0"/>', "高い"),
            "高い",
        ),
        (styled('<w:rFonts w:ascii="Symbol"/>', "Dm") + '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>', "Δμ→"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/><w:sym w:char="D800"/></w:r>', "〓〓"),
        (run("10") + styled('<w:vertAlign w:val="superscript"/>', "-3") + run("m"), "10⁻³m"),
        (f"<w:f>{part('num', 'a+b')}{part('den', '2')}</w:f>", "(a+b)/2"),
        (
            f"<w:rad><w:deg/><w:e><w:sSup>{part('e', 'x')}{part('sup', '2')}</w:sSup>{run('+1')}</w:e></w:rad>",
            "√(x²+1)",
        ),
        (f"{run('2')}<w:d>{part('e', 'x-1')}</w:d>", "2(x-1)"),
        (r"<w:r><w:fldChar/><w:instrText>eq \f(1,3)</w:instrText><w:fldChar/></w:r>", "1/3"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('記入済み')}</w:sdtContent></w:sdt>", "記入済み"),
    ],
    ids=["struck", "symbols", "unknown", "power", "fraction", "root", "brackets", "field", "filled in"],
)
def test_word_is_read_as_it_looks(paragraph, expected):
    assert read_document("a.docx", docx(f"<w:p>{paragraph}</w:p>")) == expected


def test_a_style_can_hide_text():
    body = f"<w:p>{run('見える')}" + styled('<w:rStyle w:val="X"/>', "隠す") + "</w:p>"
    styles = f'<w:styles {WORD}><w:style w:styleId="X"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>'
    data = zipped({"word/document.xml": f"<w:document {WORD}>{body}</w:document>", "word/styles.xml": styles})
    assert read_document("a.docx", data) == "見える"


def word_table(rows):
    cells = ("".join(f"<w:tc><w:p>{run(cell.strip())}</w:p></w:tc>" for cell in row) for row in rows)
    return docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>")


@pytest.mark.parametrize("is_vertical", [False, True])
def test_manuscript_paper_is_running_text(is_vertical):
    lines = [
        line.ljust(10) for line in (" 舗装が昼の熱をため", "るので暑い。", " 緑地を増やすべきで", "ある。", *[""] * 6)
    ]
    rows = zip(*reversed(lines), strict=True) if is_vertical else lines
    assert read_document("a.docx", word_table(rows)) == "　舗装が昼の熱をためるので暑い。\n　緑地を増やすべきである。"


def test_a_table_of_digits_is_not_manuscript_paper():
    assert read_document("a.docx", word_table(["0123456789"])) == "\n".join("0123456789")


def test_odt():
    styles = '<style:style style:name="X"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    body = (
        "<text:tracked-changes><text:p>消した</text:p></text:tracked-changes>\n"
        "<text:p><text:ruby><text:ruby-base>舗装</text:ruby-base><text:ruby-text>ほそう</text:ruby-text></text:ruby>は"
        '<text:span text:style-name="X">寒い</text:span>暑い<text:note><text:p>注</text:p></text:note>。</text:p>\n'
        '<text:p>a<text:s text:c="2"/>b<text:line-break/>c</text:p>'
    )
    assert read_document("a.odt", odt(body, styles)) == "舗装は暑い。\na  b\nc"


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("encoding", ["euc_jp", "iso2022_jp"])
@pytest.mark.parametrize("text", ["あついから。", "都市は暑い。", "舗装が昼の熱をためるので、夜も気温が下がらない。"])
def test_other_japanese_encodings_are_refused(text, encoding, language):
    with pytest.raises(FormatError, match="UTF-8"):
        read_document("a.txt", text.encode(encoding), language)


def test_html():
    markup = "<!DOCTYPE html><html><body><p>　<b>都市</b> &gt; <ruby>郊外<rt>こうがい</rt></ruby><br>夜</p>\n<p>朝</p>"
    assert read_document("onlinetext.html", markup.encode()) == "　都市 > 郊外\n夜\n朝"


def test_pdf():
    assert read_document("a.pdf", pdf("Cities are hot.", "Roads store heat.")) == "Cities are hot.\nRoads store heat."


def test_a_pdfs_lines_are_joined_and_its_running_header_is_left_out():
    def page(number, *lines):
        body = " ".join(f"({line}) '" for line in lines)
        return f"BT /F 9 Tf 12 TL 30 380 Td (Ann Lee, page {number}) Tj 0 -90 Td {body} ET".encode()

    first = page(1, "Roads and roofs take in heat by day and", "give it back at night, so that the well-")
    second = page(2, "built city stays hot.", "Trees help.")
    assert read_document("a.pdf", pdf(first, second, b"")) == (
        "Roads and roofs take in heat by day and give it back at night, so that the well-built city stays hot.\n"
        "Trees help."
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf("", "2"), "Transcribe"),
        ("cover.pdf", pdf("Cover sheet", SCAN), "Transcribe"),
        ("ocr.pdf", pdf(SCAN + b" BT 3 Tr /F 9 Tf 9 300 Td (Clties arc hat.) Tj ET"), "Transcribe"),
        ("a.pdf", pdf("Hot.")[:200], "damaged"),
        ("a.pdf", pdf(*["Hot."] * 301), "too long"),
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
)
def test_refusals_name_the_file_and_the_cause(name, data, cause):
    with pytest.raises(FormatError, match=f"{name}: .*{cause}"):
        read_document(name, data)
