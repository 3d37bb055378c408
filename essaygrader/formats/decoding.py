"""Bytes to text."""

import codecs
import re

from bs4 import UnicodeDammit

from essaygrader.formats.errors import FormatError, gettext_noop

ENCODINGS = {"ja": ["utf-8", "cp932"], "en": ["utf-8", "cp1252", "cp932"]}
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def decode(data: bytes, language: str = "ja") -> str:
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS[language])
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or is_garbled(text):
        raise FormatError(gettext_noop("The file is not text in a known encoding. Save it as UTF-8."))
    return text


def is_garbled(text: str) -> bool:
    """Whether control characters are more than the odd stray one."""
    start = text[:2000]
    return len(CONTROL.findall(start)) > 4 + len(start) // 50
