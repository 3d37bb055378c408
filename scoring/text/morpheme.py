"""What the Japanese and the English splitter both give."""

from typing import NamedTuple


class Morpheme(NamedTuple):
    """A word or mark out of context, so that one object serves every occurrence."""

    surface: str
    lemma: str
    is_content: bool
    is_numeral: bool = False
    pos: str = ""
    form: str = ""
