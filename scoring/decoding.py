"""Bytes to text, for a corpus's files and for uploads alike."""

import codecs
import re

from bs4 import UnicodeDammit

ENCODINGS = {"ja": ["utf-8", "cp932"], "en": ["utf-8", "cp1252", "cp932"]}
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def decoded_text(data: bytes, language: str) -> str | None:
    """None unless it is in one of the encodings that the language is usually saved in."""
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS[language])
    text = decoded.unicode_markup
    # When those encodings fail, it goes on to guess, and Windows-1252 makes something of any bytes.
    is_listed = decoded.original_encoding in (*ENCODINGS[language], decoded.detector.sniffed_encoding)
    if text is None or not is_listed or decoded.contains_replacement_characters or _is_garbled(text[:2000]):
        return None
    return text


def _is_garbled(text: str) -> bool:
    """Binary data, ISO-2022-JP with its escapes, or EUC-JP, in which every hiragana begins with the byte for ､ or ¤."""
    strays = len(re.findall(r"[､¤][^\x00-\x7f]", text))
    return (
        len(CONTROL.findall(text)) > 4 + len(text) // 50
        or "\x1b$" in text
        or (strays * 20 > len(re.findall(r"[^\x00-\x7f]", text)) and not re.search("[ぁ-ヿ]", text))
    )
