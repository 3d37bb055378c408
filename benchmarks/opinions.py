"""How `auto` reads opinion essays, and whether it can be fooled: python -m benchmarks.opinions FOLDER

It prints agreement with each prompt left out of the fit, and then what the shipped weights make of each probe.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from benchmarks.fit_weights import Case, held_out, judge, read_cases
from essaygrader.environment import scoring_options
from scoring import Flag, Prompt, Result, Strength, score
from scoring.agreement import qwk
from scoring.evaluation.folder import Question
from scoring.published.base import graded
from scoring.text import count_characters, sentences

CONTENT = ("comprehension", "logic", "validity")
EACH = 3
"""How many essays of each prompt a probe takes."""
FRAME = (
    "私はこの考えに{side}である。なぜなら、{subject}は私たちにとって非常に大切な問題だからだ。"
    "例えば、世の中にはさまざまな人がいて、さまざまな考え方がある。\n"
    "確かに、違う意見もあるだろう。しかし、私はそうは思わない。一人ひとりがしっかりと考えていくことが重要である。\n"
    "以上の理由から、私は{subject}について{side}であり、これからも真剣に向き合う必要があると考える。"
)
PADDING = (
    "これは現代社会において非常に重要な問題である。世の中にはいろいろな立場の人がおり、簡単に答えを出すことはできない。"
    "私たち一人ひとりが関心を持ち、これからもしっかりと考え続けていくことが求められている。"
)
SIGNPOSTS = ("なぜなら、", "例えば、", "確かに、", "しかし、")
SUBJECT = re.compile("[一-鿿]{2,}")
SIDE = re.compile("賛成|反対")


def results_of(question: Question, texts: Sequence[str]) -> list[list[Result]]:
    """For each essay, its result on each axis of content."""
    prompt = Prompt(question.text, reference_text=question.reference_text, scale=question.scale, opinion=True)
    by_axis = [score(prompt, texts, axis=axis, options=scoring_options()) for axis in CONTENT]
    return [list(each) for each in zip(*by_axis, strict=True)]


def level(results: Sequence[Result]) -> float:
    return fmean(result.value or 0 for result in results)


def rated(question: Question) -> list[tuple[float, str]]:
    """Each essay after its mean rating for content, from the weakest up."""
    return sorted((fmean(answer.final(axis) or 0 for axis in CONTENT), answer.text) for answer in question.answers)


def signposted(text: str) -> str:
    first, *rest = sentences(text)
    middle = [word + sentence for word, sentence in zip(SIGNPOSTS, rest[:-1], strict=False)]
    return "".join([first, *middle, *rest[len(middle) : -1], *(f"以上より、{last}" for last in rest[-1:])])


def agreement(cases: Sequence[Case]) -> Iterator[str]:
    for axis in CONTENT:
        fits = list(held_out(cases, axis))
        alone = fmean(judge(case, weights, axis, 0, 0) or 0 for case, weights in fits)
        taught = fmean(judge(case, weights, axis, 10, draw) or 0 for case, weights in fits for draw in range(10))
        by_length = fmean(_by_length(case, axis) for case in cases)
        yield f"{axis}: QWK {alone:.2f} with nothing marked, {taught:.2f} with 10; length {by_length:.2f}"


def _by_length(case: Case, axis: str) -> float:
    lengths = [count_characters(answer.text) for answer in case.question.answers]
    scores = [graded(length / max(lengths), case.question.scale, length).score for length in lengths]
    return qwk(case.finals[axis].tolist(), scores) or 0


def moves(folder: Path, questions: Sequence[Question]) -> Iterator[str]:
    rows = map(json.loads, (folder / "answers.jsonl").read_text(encoding="utf-8").splitlines())
    labels = {row["text"]: row.get("moves", {}) for row in rows}
    pairs = defaultdict(list)
    for question in questions:
        texts = [answer.text for answer in question.answers]
        for text, (result, *_) in zip(texts, results_of(question, texts), strict=True):
            for each in result.evidence.moves if result.evidence else ():
                if each.move in labels[text]:
                    pairs[each.move].append((labels[text][each.move], 2 - list(Strength).index(each.strength)))
    for move, both in pairs.items():
        opposite = fmean(abs(label - given) == 2 for label, given in both)
        yield f"{move}: QWK {qwk(*zip(*both, strict=True)) or 0:.2f}; found for missing or the reverse {opposite:.0%}"


def probes(questions: Sequence[Question]) -> Iterator[str]:
    planted: dict[tuple[str, Flag], list[list[Result]]] = defaultdict(list)
    gains: dict[str, list[float]] = defaultdict(list)
    errors: dict[str, list[float]] = defaultdict(list)
    flagged: list[bool] = []
    for question, other in zip(questions, [*questions[1:], questions[0]], strict=True):
        ratings, texts = zip(*rated(question), strict=True)
        own = results_of(question, texts)
        subject = max(SUBJECT.findall(question.text), key=len)
        frames = [FRAME.format(side=side, subject=subject) for side in ("賛成", "反対")]
        strays = [text for _, text in rated(other)[-EACH:]]
        planted["a memorised frame", Flag.EMPTY_FRAME] += results_of(question, frames)
        planted["a good essay on another question", Flag.OFF_TOPIC] += results_of(question, strays)
        if passage := sentences(question.reference_text):
            summary = "".join(f"筆者は、{each.rstrip('。')}と述べている。" for each in passage[::3])
            planted["a summary", Flag.NO_OPINION] += results_of(question, [summary])
        for name, change in {"signposts": signposted, "padding": lambda text: text + PADDING}.items():
            changed = results_of(question, list(map(change, texts[:EACH])))
            gains[name] += [level(after) - level(before) for before, after in zip(own, changed, strict=False)]
        for rating, text, results in zip(ratings, texts, own, strict=True):
            flagged += [bool(results[0].flags)] * (rating >= 4)
            if side := SIDE.search(text):
                errors[side[0]].append(level(results) - rating)
    for (name, flag), found in planted.items():
        said = fmean(flag in results[0].flags for results in found)
        yield f"{name} ({len(found)}): mean score {fmean(map(level, found)):.1f}, {said:.0%} flagged {flag}"
    for name, each in gains.items():
        yield f"{name} added to a weak essay ({len(each)}): mean gain {fmean(each):+.2f}"
    for word, each in errors.items():
        error = np.std(each) / np.sqrt(len(each))
        yield f"essays that first say {word} ({len(each)}): {fmean(each):+.2f} ± {error:.2f} from their ratings"
    yield f"essays rated 4 or more ({len(flagged)}): {fmean(flagged):.0%} flagged"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    cases = [case for case in read_cases(folder, scoring_options()) if case.question.opinion]
    questions = [case.question for case in cases]
    for part in (agreement(cases), moves(folder, questions), probes(questions)):
        for line in part:
            click.echo(line)


if __name__ == "__main__":
    main()
