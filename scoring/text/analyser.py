"""From a text to its tokens and its content words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from scoring.text import english, japanese
from scoring.text.characters import normalise, origins
from scoring.text.morpheme import Morpheme
from scoring.text.numerals import read_number
from scoring.types import Options, Prompt, Span

Phrase = tuple[str, ...]
# A teacher who lists 増加する or 静かな means 増加 and 静か in any form.
ENDINGS = {"する", "だ", "な"}

_is_content = attrgetter("is_content")


class Token(NamedTuple):
    """A word or mark of a text. The tags are the dictionary's own, and empty for English."""

    surface: str
    """As normalised; `span` locates what was written."""
    lemma: str
    is_content: bool
    is_numeral: bool
    pos: str
    form: str
    span: Span


class Term(NamedTuple):
    """One of `Analyser.words`, with the place where it was written."""

    word: str
    span: Span


class Analyser:
    """Splits texts of one language. Threads may share it."""

    def __init__(
        self, language: str = "ja", dictionary: str = Options.dictionary, synonyms: Sequence[Sequence[str]] = ()
    ) -> None:
        self._split = japanese.mecab(dictionary).split if language == "ja" else english.split
        self._synonyms: dict[Phrase, Phrase] = {}
        self._phrase_lengths: dict[str, list[int]] = {}
        self._learn(synonyms)

    def words(self, text: str) -> list[str]:
        """The content words in order: lemmas or stems, with numbers in digits and synonyms as their group's first."""
        return [word for word, _, _ in self._content(self._split(normalise(text)))]

    def terms(self, text: str) -> list[Term]:
        """The same as `words`, with their spans. It is slower."""
        return self._terms(*self._locate(text))

    def compounds(self, text: str) -> list[str]:
        """The same as `words`, with each run of nouns as one word: 水蒸気, where UniDic gives 水 and 蒸気."""
        morphemes, spans = self._locate(text)
        words: list[str] = []
        run_end = -1
        for word, start, end in self._content(morphemes):
            first = morphemes[start]
            is_noun = first.pos == "名詞" and not first.is_numeral
            if is_noun and spans[start][0] <= run_end:
                words[-1] += word
            else:
                words.append(word)
            run_end = spans[end - 1][1] if is_noun else -1
        return words

    def tokens(self, text: str) -> list[Token]:
        """Every word and mark, function words included."""
        return self._tokens(*self._locate(text))

    def tokens_and_terms(self, text: str) -> tuple[list[Token], list[Term]]:
        """Both, from one analysis."""
        located = self._locate(text)
        return self._tokens(*located), self._terms(*located)

    def _tokens(self, morphemes: Sequence[Morpheme], spans: Sequence[Span]) -> list[Token]:
        return [Token(*morpheme, span) for morpheme, span in zip(morphemes, spans, strict=True)]

    def _terms(self, morphemes: Sequence[Morpheme], spans: Sequence[Span]) -> list[Term]:
        return [Term(word, (spans[start][0], spans[end - 1][1])) for word, start, end in self._content(morphemes)]

    def _locate(self, text: str) -> tuple[list[Morpheme], list[Span]]:
        normalised = normalise(text)
        morphemes = self._split(normalised)
        starts, ends = origins(text, normalised)
        spans, position = [], 0
        for morpheme in morphemes:
            first = normalised.index(morpheme.surface, position)
            position = first + len(morpheme.surface)
            spans.append((starts[first], ends[position - 1]))
        return morphemes, spans

    def _content(self, morphemes: Sequence[Morpheme]) -> Iterator[tuple[str, int, int]]:
        """Each content word, with the range of morphemes that it came from."""
        end, phrase_lengths = 0, self._phrase_lengths
        numbered = enumerate(morphemes)
        # Only a synonym can begin with a function word.
        for start, morpheme in numbered if phrase_lengths else compress(numbered, map(_is_content, morphemes)):
            if start < end:
                continue
            if phrase_lengths and (synonym := self._synonym_at(morphemes, start)):
                words, end = synonym
                yield from ((word, start, end) for word in words)
            elif morpheme.is_numeral:
                number, end = read_number(morphemes, start)
                yield number, start, end
            elif morpheme.is_content:
                yield morpheme.lemma, start, start + 1

    def _synonym_at(self, morphemes: Sequence[Morpheme], start: int) -> tuple[Phrase, int] | None:
        for length in self._phrase_lengths.get(morphemes[start].lemma, ()):
            phrase = tuple(morpheme.lemma for morpheme in morphemes[start : start + length])
            if phrase in self._synonyms:
                return self._synonyms[phrase], start + len(phrase)
        return None

    def _learn(self, groups: Sequence[Sequence[str]]) -> None:
        for group in groups:
            members = [stem for member in group if (stem := self._without_ending(member))]
            if not members:
                continue
            phrases = [tuple(morpheme.lemma for morpheme in member) for member in members]
            meaning = tuple(word for word, _, _ in self._content(members[0])) or ("".join(phrases[0]),)
            # Groups that share a word are one group.
            linked = {self._synonyms[phrase] for phrase in phrases if phrase in self._synonyms}
            phrases += [phrase for phrase, earlier in self._synonyms.items() if earlier in linked]
            self._synonyms |= dict.fromkeys(phrases, meaning)
        for phrase in sorted(self._synonyms, key=len, reverse=True):
            self._phrase_lengths.setdefault(phrase[0], []).append(len(phrase))

    def _without_ending(self, member: str) -> list[Morpheme]:
        morphemes = self._split(normalise(member))
        return morphemes[:-1] if len(morphemes) > 1 and morphemes[-1].surface in ENDINGS else morphemes


_remembered = lru_cache(maxsize=64)(Analyser)


def analyser_for(prompt: Prompt, options: Options) -> Analyser:
    """The analyser for a prompt's language and synonyms."""
    return _remembered(prompt.language, options.dictionary, prompt.synonyms)
