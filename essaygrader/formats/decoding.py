"""Bytes to text."""

from essaygrader.formats.errors import FormatError, gettext_noop
from scoring.decoding import decoded_text


def decode(data: bytes, language: str = "ja") -> str:
    if (text := decoded_text(data, language)) is None:
        raise FormatError(gettext_noop("The file is not text in a known encoding. Save it as UTF-8."))
    return text
