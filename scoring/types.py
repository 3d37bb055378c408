"""What goes into the library and what comes out of it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

AXES = ("comprehension", "logic", "validity", "writing")
LANGUAGES = ("ja", "en")

Span = tuple[int, int]
"""Start and end offsets into a text as it was written."""

Measurement = dict[str, Any]
"""What `measure` found in one answer. It survives JSON, and depends on no other answer, rating or scale."""

Progress = Callable[[str, int, int], None]
"""Told the stage ("download" in bytes, or "measure" in answers), how much is done, and the total."""


class InputError(ValueError):
    """The caller's input cannot be scored. The message says why."""


class ResourceError(RuntimeError):
    """A model, dictionary, corpus or vector file cannot be loaded. The message says which, and why."""


@dataclass(frozen=True)
class Prompt:
    """A question, and what a good answer to it says."""

    question: str = ""
    model_answers: Sequence[str] = ()
    reference_text: str = ""
    key_points: Sequence[str] = ()
    scale: tuple[int, int] = (1, 5)
    language: str = "ja"
    synonyms: Sequence[Sequence[str]] = ()
    """Groups of words that count as one word."""
    other_prompts: Sequence["Prompt"] = ()
    """The exam's other prompts, which `classifier` learns to tell from this one."""
    correct_sentences: Sequence[str] = ()
    """For `crater`: the sentences of the reading that best answer the question."""
    recall_floor: float = 0.25
    precision_threshold: float = 0.25
    wordings: Sequence[Sequence[str]] = ()
    """For `auto`: for each of `key_points`, other statements that earn it too."""
    opinion: bool = False
    """The student argues a view of their own. A question is enough, and `reference_text` is the passage."""

    def __post_init__(self) -> None:
        for name in ("model_answers", "key_points", "correct_sentences"):
            texts = getattr(self, name)
            if isinstance(texts, str):
                raise InputError(f"{name} must be a list of texts, not one text.")
            object.__setattr__(self, name, tuple(text for text in texts if text.strip()))
        if any(isinstance(group, str) for group in self.synonyms):
            raise InputError("synonyms must be a list of word groups, such as [['車', '自動車']].")
        # Tuples make a prompt hashable, so that work on it can be remembered.
        object.__setattr__(self, "synonyms", tuple(tuple(group) for group in self.synonyms))
        if self.wordings and (len(self.wordings) != len(self.key_points) or str in map(type, self.wordings)):
            raise InputError("wordings must have a list of texts for each key point, such as [['別の言い方'], []].")
        object.__setattr__(self, "wordings", tuple(tuple(filter(str.strip, each)) for each in self.wordings))
        object.__setattr__(self, "other_prompts", tuple(self.other_prompts))
        object.__setattr__(self, "scale", tuple(self.scale))
        if self.opinion and not self.question.strip():
            raise InputError("An opinion prompt needs its question.")
        if not (self.opinion or self.model_answers or self.key_points or self.reference_text.strip()):
            raise InputError("A prompt needs a model answer, key points or a reference text, unless opinion is True.")
        if self.language not in LANGUAGES:
            raise InputError(f"Unknown language {self.language!r}. Choose from: {', '.join(LANGUAGES)}.")
        if self.scale[0] >= self.scale[1]:
            raise InputError(f"The scale must run from a lower score to a higher one, not {self.scale}.")


@dataclass(frozen=True)
class Options:
    """The resources to score with. A model is a hub name or a folder; None turns it off.

    "default" is the usual model for the prompt's language.
    """

    dictionary: str = "unidic-lite"
    corpus: Path | str | None = None
    vectors: Path | str | None = None
    encoder: Path | str | None = "default"
    entailment: Path | str | None = "default"
    bert: Path | str | None = "google-bert/bert-base-multilingual-cased"
    cache: Path | str | None = None
    precision: str | None = None
    """Of the entailment model on a CPU: "float32", "bfloat16" or "int8". None takes the fastest."""
    llm_url: str | None = None
    """An OpenAI-compatible server, such as "http://127.0.0.1:11434/v1". `auto` sends it the prompt and each answer."""
    llm_model: str | None = None
    llm_key: str = field(default_factory=lambda: os.environ.get("ESSAYGRADER_LLM_KEY", "").strip(), repr=False)
    llm_remote: bool = field(default_factory=lambda: os.environ.get("ESSAYGRADER_LLM_REMOTE") == "1")
    """Whether that server may be outside this machine and private networks."""
    llm_parallel: int = 2
    """The most requests in flight."""
    llm_timeout: float = 300
    """In seconds, for each."""


@dataclass(frozen=True)
class Target:
    """One axis to score a class on, with the human scores and ticks already given, by answer index."""

    axis: str = "comprehension"
    scale: tuple[int, int] = (1, 5)
    known: Mapping[int, float] = field(default_factory=dict)
    known_points: Mapping[int, Sequence[int | None]] = field(default_factory=dict)
    """People's ticks: for each key point 2 (stated), 1 (partly), 0, or None where it is not yet ticked."""
    criterion: str = ""
    """The key under which a language model scored it, if that is not the name of `axis`."""


class Flag(StrEnum):
    """A reason for a person to look at an answer."""

    KEYWORD_LIST = "keyword_list"
    REPETITION = "repetition"
    COPIED_QUESTION = "copied_question"
    LIFTED_PASSAGE = "lifted_passage"
    OFF_TOPIC = "off_topic"
    REVERSED_MEANING = "reversed_meaning"
    NEAR_DUPLICATE = "near_duplicate"
    NO_OPINION = "no_opinion"
    EMPTY_FRAME = "empty_frame"
    ADDRESSES_MARKER = "addresses_marker"


class Coverage(StrEnum):
    COVERED = "covered"
    PARTLY = "partly"
    MISSING = "missing"
    WRONG = "wrong"
    """The answer takes the point up, and says something that cannot be true with it."""


class Slip(StrEnum):
    """A fault of writing that can be pointed at."""

    MIXED_STYLE = "mixed_style"
    SPOKEN_FORM = "spoken_form"
    LONG_SENTENCE = "long_sentence"
    ILLEGIBLE = "illegible"
    WRONG_CHARACTER = "wrong_character"


class Habit(StrEnum):
    """A fault of writing that lies in the whole answer, and at no one place."""

    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    UNFINISHED = "unfinished"
    LONG_SENTENCES = "long_sentence"
    FRAGMENTS = "fragments"
    FEW_KANJI = "few_kanji"
    POLITE = "polite"


class Move(StrEnum):
    """Something that an opinion essay does."""

    ANSWERS_QUESTION = "answers_question"
    PASSAGE = "passage"
    """It takes in the passage without copying it. Only where there is one."""
    POSITION = "position"
    REASONS = "reasons"
    EXAMPLE = "example"
    COUNTERARGUMENT = "counterargument"
    CONCLUSION = "conclusion"


class Strength(StrEnum):
    FOUND = "found"
    WEAK = "weak"
    MISSING = "missing"


@dataclass(frozen=True)
class MoveEvidence:
    move: Move
    strength: Strength
    sentence: Span | None
    """The essay's sentence that makes the move; None when it is missing."""
    confidence: float
    """The machine's chance for this strength."""


@dataclass(frozen=True)
class PointEvidence:
    point: str
    coverage: Coverage
    sentence: Span | None
    """The answer's sentence that decides the verdict; None when the point is missing."""
    confidence: float | None = None
    """The chance that a person would give the same verdict. None where it comes from words alone."""


@dataclass(frozen=True)
class Evidence:
    """Why `auto` scored an answer as it did."""

    points: tuple[PointEvidence, ...] = ()
    answer_terms: tuple[Span, ...] = ()
    """Where the answer uses words of `reference`."""
    reference: str = ""
    """The model answer nearest to this answer, else the reference text."""
    reference_terms: tuple[Span, ...] = ()
    slips: tuple[tuple[Slip, Span], ...] = ()
    likely_words: tuple[tuple[Span, str], ...] = ()
    """For each `wrong_character` slip, the word that was probably meant."""
    habits: tuple[Habit, ...] = ()
    moves: tuple[MoveEvidence, ...] = ()
    """Of an opinion essay, when the judge has read it."""


@dataclass(frozen=True, slots=True)
class Result:
    """One answer's score on one axis. A blank answer has None for every number."""

    score: int | None = None
    value: float | None = None
    """The score before rounding."""
    similarity: float | None = None
    """The method's raw measure."""
    flags: tuple[str, ...] = ()
    uncertainty: float | None = None
    """The expected error of `value`, as a standard deviation in points of the scale."""
    evidence: Evidence | None = None
    coverage: tuple[Coverage, ...] = ()
    """For each of `key_points_of(prompt)`, how far the answer covers it."""
    twin: int | None = None
    """The index of the answer that this one nearly duplicates."""
    details: Mapping[str, float] = field(default_factory=dict)
    """Further measures of the method, such as recall and precision."""
    notes: tuple[str, ...] = ()
    """Codes that qualify the method's work, such as "no_corpus"."""
    chances: tuple[tuple[float, ...], ...] = ()
    """For each key point, the chance of each `Coverage`, in their order. Empty where verdicts come from words alone."""

    @property
    def confidences(self) -> tuple[float, ...]:
        """For each key point, the chance that a person would give the verdict in `coverage`."""
        order = list(Coverage)
        return tuple(each[order.index(verdict)] for each, verdict in zip(self.chances, self.coverage, strict=False))
