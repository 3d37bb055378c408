"""Which of an exam's prompts an upload's heading probably means."""

import re
from collections.abc import Sequence

from essaygrader.exams.models import Prompt
from essaygrader.formats.headers import NUMBERING, Meaning, fold, meaning_of, simplify

NUMBERED = re.compile(
    r"(?:問題?|課題|[解回]答|答案|(?<![a-z])(?:q|question|prompt|response|answer|essay))"
    r"[ ._]?(\d{1,3})(?!\d)|第(\d{1,3})[問回]"
)


def prompt_worded(title: str, prompts: Sequence[Prompt]) -> Prompt | None:
    """The one prompt whose question or short title this heading is, or nearly is."""
    wordings = {simplify(title), simplify(NUMBERING.sub("", fold(title)))} - {""}
    same = [prompt for prompt in prompts if wordings & {simplify(prompt.question), simplify(prompt.title)}]
    found = same or [
        prompt
        for prompt in prompts
        for question in [simplify(prompt.question)]
        if any(min(len(text), len(question)) > 10 and (text in question or question in text) for text in wordings)
    ]
    return found[0] if len(found) == 1 else None


def number_in(title: str) -> int | None:
    """The 2 of 問2, Q2, Response 2 or a bare 2."""
    numbered = NUMBERED.search(fold(title)) or re.fullmatch(r"(\d{1,3})", fold(title))
    return int(numbered[numbered.lastindex or 0]) if numbered else None


def is_generic(title: str) -> bool:
    """Whether a heading, like 解答 or 問1, says nothing of what was asked."""
    return not title or title.isdecimal() or meaning_of(title) in (Meaning.ANSWER, Meaning.QUESTION, Meaning.PROMPT)
