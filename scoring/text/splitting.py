"""Splitting Japanese and English text into sentences."""

import re

from scoring.text.characters import is_blank
from scoring.types import Prompt, Span

BOUNDARY = re.compile(
    r"""
      [「『（(][^「」『』（）()\n]{0,120}[」』）)]                         # a short quotation or aside is never split
    | (?<![^\n])[ \t　]*\d{1,2}[.．](?!\d)                               # nor is the number of a list item cut off
    | \b(?i:e\.g|i\.e|vs|cf|mrs?|dr|prof|fig|approx)\.                  # nor does an abbreviation end anything
    | (?P<end>
        (?: [。｡！？]
          | [!?](?![!-~])
          | (?<!\d)． | ．(?!\d)
          | \.(?=["'”’)]*(?:\s|$)) | (?<=[ぁ-ん一-鿿])\.(?!\d)
        ) [。｡．.！？!?」』）)"'”’]*
      | [\n\r\u2028\u2029]
      )
    """,
    re.VERBOSE,
)

CLAUSE = re.compile(
    r"""
      .{7,}? (?:[いきぎしじちびみりえけげせてでねべめれくずがば]|ため|から|[るく]と)  # a Japanese predicate,
      (?<!として)(?<!について|において|にとって) [、，,]                              # which these only look like,
      (?=.{8})                                                                        # and enough after it
    | .+
    """,
    re.VERBOSE,
)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence lies, without the white space around it. A line break also ends a sentence."""
    ends = [match.end() for match in BOUNDARY.finditer(text) if match["end"]]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if not is_blank(piece):
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def clauses(sentence: str) -> list[str]:
    """A Japanese sentence often chains several statements. An English one is left whole."""
    return CLAUSE.findall(sentence)


def statements(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in clauses(sentence)]


def key_points_of(prompt: Prompt) -> tuple[str, ...]:
    """The teacher's key points, else the first model answer's sentences, else nothing.

    A model answer to an opinion prompt takes one side, so no essay is held to what it says.
    """
    if prompt.key_points or prompt.opinion or not prompt.model_answers:
        return tuple(prompt.key_points)
    return tuple(sentences(prompt.model_answers[0]))
