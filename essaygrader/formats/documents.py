"""The text of one document: txt, docx, odt, a PDF that has text, or an LMS's HTML."""

import re
from collections.abc import Iterable

from lxml import etree

from essaygrader.formats import limits
from essaygrader.formats.archives import WORD_BODY, Budget, File, Kind
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.decoding import decode
from essaygrader.formats.errors import FormatError, damaged, gettext_noop, naming
from essaygrader.formats.opendocument import opendocument_text
from essaygrader.formats.pdf import read_pdfs
from essaygrader.formats.webpage import html_text
from essaygrader.formats.word import uses_styles, word_text


def read_document(name: str, data: bytes, language: str = "ja") -> str:
    """A reference text or a model answer."""
    with naming(name):
        limits.check_upload_size(len(data))
        file = File(name, data)
        return DocumentReader([file], language, Budget()).text_of(file)


class DocumentReader:
    """Reads the documents among one upload's files."""

    def __init__(self, files: Iterable[File], language: str, budget: Budget) -> None:
        self.language, self.budget = language, budget
        self.pdfs = read_pdfs(file.data for file in files if file.is_pdf)

    def text_of(self, file: File) -> str:
        match file.kind:
            case Kind.WORD:
                body = self._xml(file, WORD_BODY.pattern)
                # The styles are many times longer than an essay, and most essays use none.
                text = word_text(body, self._xml(file, r"word/styles\.xml") if uses_styles(body) else None)
            case Kind.OPENDOCUMENT:
                text = opendocument_text(self._xml(file, r"content\.xml"), self._xml(file, r"styles\.xml"))
            case Kind.PDF:
                if isinstance(outcome := self.pdfs[file.data], FormatError):
                    raise outcome
                text = outcome
            case Kind.HTML:
                text = html_text(self._decoded(file))
            case Kind.TEXT if not file.data.startswith(b"{\\rtf"):
                text = self._decoded(file)
            case _:
                raise FormatError(
                    gettext_noop("This is not a document. Use a txt or docx file, or a PDF that has text.")
                )
        return clean_essay(text)

    def _decoded(self, file: File) -> str:
        limits.check_document_size(len(file.data))
        return decode(file.data, self.language)

    def _xml(self, file: File, name: str) -> etree._Element | None:
        member = next((member for member in file.archive.infolist() if re.fullmatch(name, member.filename)), None)
        if member is None:
            return None
        limits.check_document_size(member.file_size)
        self.budget.spend(member.file_size)
        try:
            return etree.fromstring(file.unzip(member), etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError as error:
            raise damaged() from error
