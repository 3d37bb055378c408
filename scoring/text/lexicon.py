"""How Japanese words are usually written and read, from word frequencies and two dictionaries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from threading import Lock
from typing import NamedTuple

from scoring.text.idf import word_frequencies
from scoring.text.japanese import mecab, open_tagger

COMMON = 1e-6
"""The frequency from which a word is one that a student may have meant."""
KANJI = "[一-鿿]"
HAS_KANJI, COMPOUND = re.compile(KANJI), re.compile(f"{KANJI}{{2,4}}")
WITH_ENDING = re.compile(f"({KANJI})([ぁ-ん]+)")
SYLLABLE = "[^ゃゅょんっー][ゃゅょ]?[いうんつちくきっ]?"
TWO_SYLLABLES = re.compile(f"({SYLLABLE})({SYLLABLE})")
"""The Chinese readings of two kanji."""
HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
ALONE = str.maketrans("ぱぴぷぺぽっ", "はひふへほつ")
"""Undoes what a compound does to a kanji's sound: 発 is はっ in 発表 and ぱつ in 出発."""
ALIKE_IN_SHAPE = 60
"""Unicode orders kanji by radical and then by strokes, so those within this distance tend to look alike."""


class Word(NamedTuple):
    written: str
    reading: str
    """In hiragana. Empty if the dictionary lacks the word."""
    pos: str
    kind: str
    """IPADIC's subclass of `pos`."""


class Lexicon:
    """Threads may share it. IPADIC divides the words, whatever the options say, as it did for the frequencies."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._reader = open_tagger("ipadic", "-F", r"%m,%f[7],%f[0],%f[1]\n", "-U", r"%m,,,\n", "-E", " ")
        self._weighers = [open_tagger(name, "-F", " ", "-U", " ", "-E", "%pc") for name in ("ipadic", "unidic-lite")]
        self._lister = open_tagger("unidic-lite", "--all-morphs", "-F", r"%f[6]\n", "-U", " ", "-B", " ", "-E", " ")
        self._sounds = cache(self._look_up_sounds)
        self.frequencies = word_frequencies("ja")
        self._in_compounds: dict[str, set[str]] = defaultdict(set)
        self._by_gap: dict[str, list[str]] = defaultdict(list)
        self._by_reading: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, str] = {}
        common = takewhile(lambda word: self.frequencies[word] >= COMMON, self.frequencies)
        for written in filter(HAS_KANJI.match, common):
            word, *rest = self.words(written)
            if not rest and word.reading and word.kind != "固有名詞":
                self._learn(word)

    def words(self, text: str) -> list[Word]:
        """Of a text that has no commas or spaces."""
        with self._lock:
            lines = self._reader.parse(text).split()
        fields = (line.split(",") for line in lines)
        return [Word(written, reading.translate(HIRAGANA), pos, kind) for written, reading, pos, kind in fields]

    def costs(self, text: str) -> list[int]:
        """How unlikely each dictionary finds the text: MeCab's cost of its best analysis."""
        with self._lock:
            return [int(weigher.parse(text)) for weigher in self._weighers]

    def frequency(self, word: str) -> float:
        return self.frequencies.get(word, 0)

    def standard_form(self, written: str) -> str:
        """UniDic knows many an irregular spelling, and files it under the regular one: 縮少 under 縮小."""
        return "".join(morpheme.lemma for morpheme in mecab("unidic-lite").split(written))

    def one_kanji_from(self, written: str) -> Iterator[tuple[str, bool]]:
        """Common compounds that differ in one kanji like the written one, and whether it is like it in sound."""
        for place, own in enumerate(written):
            for word in self._by_gap.get(_with_gap(written, place), ()):
                sounds_alike = not self._sounds(own).isdisjoint(self._in_compounds.get(word[place], ()))
                if word != written and (sounds_alike or abs(ord(own) - ord(word[place])) <= ALIKE_IN_SHAPE):
                    yield word, sounds_alike

    def homophones(self, word: Word) -> list[str]:
        return [other for other in self._by_reading.get(word.reading, ()) if other != word.written]

    def with_usual_ending(self, written: str) -> str | None:
        """The common word of which this has one kana too many, or too few, after its kanji: 短い for 短かい."""
        return self._by_ending.get(written)

    def _look_up_sounds(self, kanji: str) -> set[str]:
        """How it is read in common compounds, and alone, which tells of a kanji that is in none of them."""
        with self._lock:
            alone = self._lister.parse(kanji).translate(HIRAGANA).split()
        return {*alone, *self._in_compounds.get(kanji, ())}

    def _learn(self, word: Word) -> None:
        written, reading = word.written, word.reading
        if COMPOUND.fullmatch(written):
            self._by_reading[reading].append(written)
            for place in range(len(written)):
                self._by_gap[_with_gap(written, place)].append(written)
            if len(written) == 2 and (syllables := TWO_SYLLABLES.fullmatch(reading)):
                for kanji, sound in zip(written, syllables.groups(), strict=True):
                    self._in_compounds[kanji].add(sound.translate(ALONE))
        elif parts := WITH_ENDING.fullmatch(written):
            kanji, ending = parts.groups()
            if len(reading) > len(ending) + 1:
                self._by_ending.setdefault(kanji + reading[-len(ending) - 1 :], written)
            if len(ending) > 1:
                self._by_ending.setdefault(kanji + ending[1:], written)


def _with_gap(word: str, place: int) -> str:
    return f"{word[:place]}_{word[place + 1 :]}"


lexicon = cache(Lexicon)
