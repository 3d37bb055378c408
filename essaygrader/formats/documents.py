"""The text of one document: txt, docx, a PDF that has text, or the HTML of Moodle's online text."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree, html

from essaygrader.formats import limits
from essaygrader.formats.archives import WORD_BODY, Budget, File, Kind
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.decoding import decode, is_garbled
from essaygrader.formats.errors import FormatError, damaged, gettext_noop, locked, naming

WORD_UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr"}
WORD_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Older versions of Word keep ruby as a field: EQ \* jc2 \o\ad(\s\up 9(reading),base)
RUBY_FIELD = re.compile(r"\s*EQ .*\\s\\(?:up|do) ?\d+\([^()]*\)[,;](.*)\)\s*")
HTML_BLOCKS = ("p", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre")
# PDFs often hold a look-alike radical or a ligature in place of the character that was typed.
PDF_LOOKALIKES = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
} | {
    ord(shown): typed
    for shown, typed in zip("‧⼾⿊⺠⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "・戸黒民西長青食鬼麦黄斉歯竜亀", strict=True)
}

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs every flaw that it works around.


def read_document(name: str, data: bytes, language: str = "ja") -> str:
    """A reference text or a model answer."""
    with naming(name):
        limits.check_upload_size(len(data))
        return text_of(File(name, data), language, Budget())


def text_of(file: File, language: str, budget: Budget) -> str:
    match file.kind:
        case Kind.WORD:
            text = _word_text(file, budget)
        case Kind.PDF:
            text = _pdf_text(file.data)
        case Kind.HTML:
            _check_size(len(file.data))
            text = _html_text(decode(file.data, language))
        case Kind.TEXT if not file.data.startswith(b"{\\rtf"):
            _check_size(len(file.data))
            text = decode(file.data, language)
        case _:
            raise FormatError(gettext_noop("This is not a document. Use a txt or docx file, or a PDF that has text."))
    return clean_essay(text)


def _check_size(size: int) -> None:
    if size > limits.MAX_DOCUMENT_BYTES:
        raise _too_long()


def _too_long() -> FormatError:
    return FormatError(gettext_noop("The document is too long to read. Keep only the part that is needed."))


def _word_text(file: File, budget: Budget) -> str:
    member = next(member for member in file.archive.infolist() if WORD_BODY.fullmatch(member.filename))
    _check_size(member.file_size)
    budget.spend(member.file_size)
    try:
        root = etree.fromstring(file.unzip(member), etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise damaged() from error
    text = "".join(_word_pieces(root, field=[]))
    if not text.strip() and (root.find(".//{*}blip") is not None or root.find(".//{*}imagedata") is not None):
        raise FormatError(gettext_noop("A picture or scan has no text to read. Transcribe it first."))
    return text


def _word_pieces(parent: etree._Element, field: list[str]) -> Iterator[str]:
    """The text as Word shows it once every tracked change is accepted. `field` gathers a field's code."""
    for element in parent.iterchildren(etree.Element):
        tag = element.tag.rpartition("}")[2]
        if tag == "t":
            yield element.text or ""
        elif tag in WORD_CHARACTERS:
            yield WORD_CHARACTERS[tag]
        elif tag == "instrText":
            field.append(element.text or "")
        elif tag == "fldChar":
            if ruby := RUBY_FIELD.fullmatch("".join(field)[:500]):
                yield ruby[1]
            field.clear()
        elif tag == "AlternateContent":  # The same text box or emoji twice, for newer and older versions.
            yield from _word_pieces(element[-1], field) if len(element) else ()
        elif tag not in WORD_UNSEEN and not (tag == "r" and _is_hidden(element)):
            yield from _word_pieces(element, field)
            if tag == "p" and all(
                element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{gone}") is None for gone in ("del", "moveFrom")
            ):
                yield "\n"


def _is_hidden(run: etree._Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and not {"0", "false", "off"} & set(vanish.values())


def _html_text(markup: str) -> str:
    root = html.document_fromstring(f"<html>{markup}".encode(), html.HTMLParser(encoding="utf-8"))
    etree.strip_elements(root, "head", "script", "style", "rt", "rp", "del", etree.Comment, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in HTML_BLOCKS:
            pieces.append("\r")  # Any run of these edges is one line break.
        elif element.tag == "br" and event == "start":
            pieces.append("\n")
        text = (element.text if event == "start" else element.tail) or ""
        pieces.append(text if element.tag == "pre" else re.sub(r"[ \t\r\n]+", " ", text))
    text = re.sub(r"\n?\r[ \r]*", "\n", "".join(pieces))
    if not text.strip() and root.find(".//img") is not None:
        raise FormatError(gettext_noop("A picture or scan has no text to read. Transcribe it first."))
    return "\n".join(line.strip(" ") for line in text.replace("\xa0", " ").split("\n"))


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader, errors  # Slow to import, and most uploads hold no PDF.

    try:
        pages = PdfReader(io.BytesIO(data)).pages
        texts = [page.extract_text() for page in pages] if len(pages) <= limits.MAX_PDF_PAGES else None
    except (errors.FileNotDecryptedError, errors.DependencyError) as error:
        raise locked() from error
    except Exception:  # A damaged PDF can raise nearly anything.
        texts = []
    if texts is None:
        raise _too_long()
    # A scanner may add a page number, and a typed cover sheet may come before handwritten pages.
    typed = [text for text in texts if re.search(r"[^\W\d]", text) and not is_garbled(text)]
    if len(typed) * 2 <= len(texts):
        raise FormatError(
            gettext_noop("The PDF has no text that can be read: it is a scan, or damaged. Transcribe it first.")
        )
    text = "\n".join(typed).translate(PDF_LOOKALIKES)
    return _unwrap([line.rstrip(" ") for line in text.splitlines()])


def _unwrap(lines: list[str]) -> str:
    """Join the lines that only the page's edge broke, as that cuts Japanese words in two."""
    full = max(0.8 * max(map(len, lines)), 20)
    pieces = []
    for line, following in pairwise([*lines, ""]):
        if len(line) < full or line.endswith(("。", "．", ".")) or not following[:1].strip():
            pieces.append(f"{line}\n")
        else:
            pieces.append(f"{line} " if line[-1].isascii() and following[0].isascii() else line)
    return "".join(pieces)
