"""Which of an exam's prompts a column answers."""

import re
from collections.abc import Mapping, Sequence

from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.headers import NUMBERING, HeaderKind, fold, meaning_of, simplify
from essaygrader.intake.models import Heading
from essaygrader.intake.selects import NEW, SKIP

NUMBERED = re.compile(
    r"(?:問題?|課題|[解回]答|答案|(?<![a-z])(?:q|question|prompt|response|answer|essay))"
    r"[ ._]?(\d{1,3})(?!\d)|第(\d{1,3})[問回]"
)


class Headings:
    """An exam's prompts, with the headers under which their essays have come."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.prompts = list(exam.prompts.all())
        by_id = {prompt.pk: prompt for prompt in self.prompts}
        rows = Heading.objects.filter(prompt__in=by_id).values_list("wording", "prompt")
        self.remembered = {wording: by_id[prompt_id] for wording, prompt_id in rows}

    def named(self, title: str) -> Prompt | None:
        """The prompt to which this header went before, or else the one that it quotes."""
        if is_generic(title) and number_in(title) is None:
            return None
        return self.remembered.get(simplify(title)) or _worded(title, self.prompts)

    def numbered(self, title: str) -> Prompt | None:
        number = number_in(title)
        return next((prompt for prompt in self.prompts if prompt.number == number), None)

    def remember(self, destinations: Mapping[str, Prompt]) -> None:
        """A header such as 解答 or 問1 is not kept, as next week's file will have it too."""
        known = {simplify(title): prompt for title, prompt in destinations.items() if not is_generic(title)}
        Heading.objects.filter(prompt__exam=self.exam, wording__in=known).delete()
        Heading.objects.bulk_create(Heading(prompt=prompt, wording=text) for text, prompt in known.items() if text)


def guess_prompts(
    headings: Headings, titles: list[str], columns: list[dict[str, str]], stored: Mapping[int, Mapping[str, str]]
) -> list[str]:
    """For each column, a prompt's id, NEW, SKIP, or nothing where only the teacher can tell.

    It goes by the header, by the essays already there, by number, and only then by order.
    `columns` have their texts by student id, and `stored` has each prompt's.
    """
    prompts = headings.prompts
    written = {prompt.pk for prompt in prompts if stored.get(prompt.pk)}
    has_essays = [any(texts.values()) for texts in columns]

    def guess(position: int, title: str) -> str:
        if not has_essays[position] and any(has_essays):
            return SKIP  # A column of the template that is yet to be filled in.
        if named := headings.named(title):
            return str(named.pk)
        has_number = number_in(title) is not None
        by_order = prompts[position] if len(prompts) == len(columns) else None
        placed = headings.numbered(title) if has_number else by_order
        for prompt in filter(None, [placed, *prompts]):
            if _holds(stored.get(prompt.pk, {}), columns[position]):
                return str(prompt.pk)
        # A question that is new to a prompt full of essays may as well be next week's as a correction.
        if placed and (is_generic(title) or placed.pk not in written):
            return str(placed.pk)
        if placed and (has_number or len(columns) > 1):
            return ""
        if has_number:
            return NEW
        return NEW if not prompts or (len(written) == len(prompts) and not is_generic(title)) else ""

    return [guess(position, title) for position, title in enumerate(titles)]


def _holds(stored: Mapping[str, str], texts: Mapping[str, str]) -> bool:
    """Whether a prompt has most of these essays already."""
    same = [stored[code] == text for code, text in texts.items() if len(text) > 10 and stored.get(code)]
    return sum(same) * 2 > len(same)


def _worded(title: str, prompts: Sequence[Prompt]) -> Prompt | None:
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
    return (
        not title
        or title.isdecimal()
        or meaning_of(title) in (HeaderKind.ANSWER, HeaderKind.QUESTION, HeaderKind.PROMPT)
    )
