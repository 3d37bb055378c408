"""The little that an import changes in what people wrote."""

import re
import string
import unicodedata

from essaygrader.formats.limits import MAX_NAME_CHARACTERS

INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# A Japanese keyboard gives any of these for the hyphen in 1-2-15.
DASH = re.compile(r"[‐‑‒–—―−]|(?<=[0-9A-Za-z])ー(?=[0-9A-Za-z])")


def clean_essay(text: str) -> str:
    """Unify line ends, drop NULs, and trim ASCII white space. A full-width space is an indent, and stays."""
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip(string.whitespace)


def clean_id(text: str) -> str:
    """A student id as text: zeros and letter case stay, and full-width characters become half-width."""
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text))
    return DASH.sub("-", " ".join(text.split()))


def clean_name(text: str) -> str:
    """A name on one line. It is not normalised, which would change the kanji of some family names."""
    return re.sub(r"[ \t\n\xa0]+", " ", clean_essay(text)).strip()[:MAX_NAME_CHARACTERS]


def shortened(text: str, most: int) -> str:
    """For quoting a cell or a header. An ellipsis shows where it is cut."""
    return text if len(text) <= most else text[: most - 1] + "…"
