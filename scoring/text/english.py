"""English words, by their Snowball stems."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from scoring.text.morpheme import Morpheme
from scoring.text.numerals import ENGLISH_NUMBERS

PIECE = re.compile(r"\d+|[^\W\d_]+(?:['’][^\W\d_]+)*|\S")
STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """
        a an the this that these those some any each such another
        i me my we us our you your he him his she her it its they them their itself themselves
        who whom whose which what when where why how there here
        am is are was were be been being have has had having do does did doing
        can cannot could may might must shall should will would
        of to in on at by for from with as into onto about upon via
        and or but nor if then than so because since while although though whether
        also just very too thus hence therefore however no not
        """,
    )
)


def split(text: str) -> list[Morpheme]:
    return list(map(_read_piece, PIECE.findall(text)))


@lru_cache(maxsize=100_000)
def _read_piece(surface: str) -> Morpheme:
    word = surface.casefold().replace("’", "'")
    if word.isdecimal() or word in ENGLISH_NUMBERS:
        return Morpheme(surface, word, is_content=True, is_numeral=True)
    if not word[0].isalpha() or word.partition("'")[0] in STOP_WORDS or word.endswith("n't"):
        return Morpheme(surface, word, is_content=False)
    # A stemmer may not be shared among threads, and is cheap to make.
    return Morpheme(surface, Stemmer("english", 0).stemWord(word), is_content=True)
