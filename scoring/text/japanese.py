"""Japanese morphemes, from MeCab with a UniDic or an IPADIC dictionary."""

import re
import shlex
from functools import cache, lru_cache
from importlib import import_module
from os import devnull
from pathlib import Path
from threading import Lock
from typing import Any

from scoring.text.morpheme import Morpheme
from scoring.types import ResourceError

PACKAGES = {"unidic-lite": "unidic_lite", "unidic": "unidic", "ipadic": "ipadic"}
# UniDic gives adjectival nouns (重要, 静か) a class of their own; the paper's IPADIC counts them as nouns.
CONTENT = {"名詞", "動詞", "形容詞", "形状詞"}
NUMERAL = {"数詞", "数"}
IPADIC_FIELDS = 9
# MeCab is quadratic in a run of one script, and gives up on a very long text.
PIECE = re.compile(r".{1,2000}(?:[。\n]|\Z)|.{2000}", re.DOTALL)


class Mecab:
    """One tagger, which threads take turns to use."""

    def __init__(self, dictionary: str) -> None:
        self._tagger = open_tagger(dictionary)
        self._lock = Lock()

    def split(self, text: str) -> list[Morpheme]:
        # Looking up MeCab's printed lines is several times faster than asking each node for its features.
        morphemes: list[Morpheme] = []
        for piece in PIECE.findall(text):
            with self._lock:
                lines = self._tagger.parse(piece).split("\n")
            lines.pop()  # EOS
            morphemes += map(_read_line, lines)
        return morphemes


@cache
def mecab(dictionary: str) -> Mecab:
    return Mecab(dictionary)


def open_tagger(dictionary: str, *formats: str) -> Any:
    """`formats` are MeCab's options for what it prints."""
    from fugashi import GenericTagger

    folder = _folder(dictionary)
    try:
        tagger = GenericTagger(shlex.join(["-r", devnull, "-d", str(folder), "-O", "", *formats]))
    except RuntimeError as error:
        raise ResourceError(f"MeCab cannot load the dictionary in {folder}.") from error
    if tagger.dictionary_info[0]["charset"].lower().replace("-", "") != "utf8":
        raise ResourceError(f"The dictionary in {folder} is not in UTF-8.")
    return tagger


def _folder(dictionary: str) -> Path:
    if dictionary in PACKAGES:
        try:
            folder = Path(import_module(PACKAGES[dictionary]).DICDIR)
        except ImportError as error:
            raise ResourceError(f"The dictionary {dictionary} is not installed: pip install {dictionary}") from error
    else:
        folder = Path(dictionary).expanduser()
    if (folder / "sys.dic").is_file():
        return folder
    if dictionary == "unidic":
        raise ResourceError("The dictionary unidic has no data yet: python -m unidic download")
    raise ResourceError(
        f"Unknown dictionary {str(dictionary)!r}. Choose from {', '.join(PACKAGES)}, or name a folder with a sys.dic."
    )


@lru_cache(maxsize=100_000)
def _read_line(line: str) -> Morpheme:
    surface, _, features = line.rpartition("\t")
    fields = features.replace(",*", ",").split(",", 11)
    pos, detail, _, _, _, form = fields[:6]
    if len(fields) <= IPADIC_FIELDS:
        lemma = "".join(fields[6:7])  # An unknown word has none.
    elif detail == "固有名詞":
        lemma = fields[10]  # UniDic's lemma for a name is only its reading: トウキョウ.
    else:
        lemma = fields[7].partition("-")[0]  # A gloss may follow: ライト-light.
    lemma = lemma.strip('"')  # A lemma with a comma in it is quoted.
    # Dictionaries call some of the symbols that they do not know nouns.
    is_content = pos in CONTENT and any(map(str.isalnum, surface))
    is_numeral = is_content and detail in NUMERAL
    return Morpheme(surface, (lemma or surface).casefold(), is_content, is_numeral, pos, form)
