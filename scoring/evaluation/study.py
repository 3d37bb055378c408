"""Scoring a data folder with several methods, and measuring each against the final scores."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from scoring.agreement import qwk
from scoring.evaluation.folder import Answer, Question
from scoring.pipeline import combine, measure
from scoring.published.base import graded
from scoring.registry import get_method
from scoring.text import count_characters, is_blank
from scoring.types import InputError, Options, Progress, Prompt, Result, Target

LENGTH = "length"
"""The baseline: the number of characters, graded as `wd` grades its similarity."""

# The paper leaves out answers of five characters or fewer, but in English that may be a whole answer.
SET_ASIDE = {"ja": 5, "en": 0}
AXIS_WEIGHTS = {"comprehension": 2.0, "logic": 1.5, "validity": 1.5, "writing": 1.0}
DRAWS = 3
FEWEST_JUDGED = 10


@dataclass(frozen=True)
class Study:
    methods: Sequence[str]
    axis: str = "comprehension"
    known: Sequence[int] = (0,)
    """How many of each prompt's final scores the methods are told. The other answers are judged."""
    pick_model_answer: bool = False
    set_aside: int | None = None
    options: Options = field(default_factory=Options)


@dataclass(frozen=True)
class Row:
    prompt_id: str
    n: int
    values: dict[str, float | None]


@dataclass(frozen=True)
class Table:
    """Figures by prompt. `against` is "raters" for the raters' own agreement."""

    against: str
    known: int
    rows: list[Row]
    notes: set[tuple[str, str]] = field(default_factory=set)
    """A method, and one of its results' notes."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0].values)

    def mean(self, column: str) -> float | None:
        return _mean(row.values[column] for row in self.rows)

    def p_value(self, a: str, b: str) -> float | None:
        """The two-sided paired t-test over prompts. Undefined when the difference is the same on them all."""
        from scipy.stats import ttest_1samp

        pairs = [(row.values[a], row.values[b]) for row in self.rows]
        differences = [round(x - y, 9) for x, y in pairs if x is not None and y is not None]
        return float(ttest_1samp(differences, 0).pvalue) if len(set(differences)) > 1 else None


def best_answer(answers: Sequence[Answer]) -> Answer:
    """Equations 22-23. Of equals, the first by id is taken."""

    def merit(answer: Answer) -> float:
        return sum(weight * (answer.final(axis) or 0) for axis, weight in AXIS_WEIGHTS.items())

    return max(sorted(answers, key=lambda answer: answer.id), key=merit)


def rater_table(questions: Sequence[Question], study: Study) -> Table:
    """Tables 3 and 4, on the answers that both of the first two raters marked."""
    rows = []
    for question in questions:
        marks = [
            (a, b, answer.final(study.axis))
            for answer in _usable(question, study)
            if (a := answer.rating(study.axis, 0)) is not None and (b := answer.rating(study.axis, 1)) is not None
        ]
        if marks:
            first, second, final = zip(*marks, strict=True)
            kappas = {"A-B": qwk(first, second), "final-A": qwk(final, first), "final-B": qwk(final, second)}
            rows.append(Row(question.id, len(marks), kappas | {"mean A": fmean(first), "mean B": fmean(second)}))
    return Table("raters", 0, rows)


def method_tables(questions: Sequence[Question], against: str, study: Study, progress: Progress) -> list[Table]:
    """Table 5 or 6, for each of `study.known`. Prompts that lack the text to score against are left out."""
    for method in set(study.methods) - {LENGTH}:
        get_method(method)  # A mistyped name is refused before the slow work.
    if all(answer.final(study.axis) is None for question in questions for answer in _usable(question, study)):
        raise InputError(f"No answer that is long enough to score has a rating for {study.axis}.")
    classes = list(_classes(questions, against, study))
    tables = [Table(against, known, []) for known in study.known]
    for done, (question, prompt) in enumerate(classes):
        progress(against, done, len(classes))
        others = [other for _, other in classes if other is not prompt]
        _judge(question, replace(prompt, other_prompts=others), tables, study, progress)
    progress(against, len(classes), len(classes))
    return tables


def _usable(question: Question, study: Study) -> list[Answer]:
    limit = SET_ASIDE[question.language] if study.set_aside is None else study.set_aside
    return [
        answer for answer in question.answers if not is_blank(answer.text) and count_characters(answer.text) > limit
    ]


def _classes(questions: Sequence[Question], against: str, study: Study) -> Iterator[tuple[Question, Prompt]]:
    for question in questions:
        answers, model_answers = _usable(question, study), question.model_answers
        if not (rated := [answer for answer in answers if answer.final(study.axis) is not None]):
            continue
        if study.pick_model_answer or not (model_answers or question.opinion):
            # As in the paper, it is left out against the reference text too, so that the tables compare.
            best = best_answer(rated)
            answers, model_answers = [answer for answer in answers if answer is not best], (best.text,)
        lacking = {"reference": is_blank(question.reference_text), "key-points": not question.key_points}
        if question.opinion:
            lacking["reference"] = False  # Its question stands in.
        if answers and not lacking.get(against):
            prompt = Prompt(
                question=question.text,
                model_answers=() if against == "reference" else model_answers,
                reference_text="" if against == "model" and not question.opinion else question.reference_text,
                key_points=question.key_points if against == "key-points" else (),
                scale=question.scale,
                language=question.language,
                synonyms=question.synonyms,
                opinion=question.opinion,
            )
            yield replace(question, answers=answers), prompt


def _judge(question: Question, prompt: Prompt, tables: Sequence[Table], study: Study, progress: Progress) -> None:
    """Add the question's row to each table. A method measures the answers once, whatever it is then told."""
    texts = [answer.text for answer in question.answers]
    finals = {i: final for i, answer in enumerate(question.answers) if (final := answer.final(study.axis)) is not None}
    tables = [table for table in tables if not table.known or len(finals) >= table.known + FEWEST_JUDGED]
    if not tables:
        return
    draws = [_draws(question, finals, table.known, study.axis) for table in tables]
    for table in tables:
        table.rows.append(Row(question.id, len(finals) - table.known, {}))
    for method in study.methods:
        scored = iter(_score(prompt, texts, method, [target for each in draws for target in each], study, progress))
        for table, targets in zip(tables, draws, strict=True):
            kappas = []
            for target, results in zip(targets, scored, strict=False):
                judged = [index for index in finals if index not in target.known]
                kappas.append(qwk([finals[index] for index in judged], [results[index].score for index in judged]))
                table.notes.update((method, note) for result in results for note in result.notes)
            # Where people gave everyone the same score, no method can get anything but 0.
            table.rows[-1].values[method] = _mean(kappas) if len(set(finals.values())) > 1 else None


def _draws(question: Question, finals: dict[int, int], known: int, axis: str) -> list[Target]:
    samples = [random.Random(f"{question.id}/{n}").sample(list(finals), known) for n in range(DRAWS if known else 1)]
    return [Target(axis, question.scale, {index: finals[index] for index in sample}) for sample in samples]


def _score(
    prompt: Prompt, texts: Sequence[str], method: str, targets: Sequence[Target], study: Study, progress: Progress
) -> list[list[Result]]:
    if method != LENGTH:
        return combine(prompt, texts, measure(prompt, texts, method, study.options, progress), targets, method)
    lengths = list(map(count_characters, texts))
    longest = max(lengths)
    return [[graded(length / longest, prompt.scale, length) for length in lengths]] * len(targets)


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
