"""Fit `auto`'s weights to folders of rated answers: python -m benchmarks.fit_weights FOLDER ...

It prints the agreement on prompts that the fit has not seen, and then rewrites scoring/auto/weights.json and
opinion_weights.json beside it. Only the axes that the folders have ratings for are changed.
"""

import itertools
import json
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from essaygrader.environment import scoring_options
from scoring import Options, Prompt, measure
from scoring.agreement import qwk
from scoring.auto import WORTHLESS, group_identical, opinion
from scoring.auto.classroom import Classroom
from scoring.auto.learning import learn
from scoring.auto.prior import WEIGHTS_FILE, Weights, estimate
from scoring.evaluation.folder import Question, read_folder
from scoring.text import is_blank
from scoring.types import AXES

CONTENT = [
    *("terms", "echo", "lifted", "reversals", "recall", "letters", "length"),
    *("coverage", "focus", "stated", "restating", "consensus", "centrality"),
]
OPINION = [
    *("answers_question", "uptake", "position", "reasons", "example", "counterargument", "conclusion", "argued_answer"),
    *("nearness", "variety", "rarity", "vagueness", "repeated", "copied", "brevity"),
]
WRITING = [
    *("mixed_style", "spoken_forms", "wrong_characters", "illegible", "long_sentence", "unfinished"),
    *("too_short", "too_long", "few_kanji", "fragments", "polite"),
]
MOST_FOLDS = 10


@dataclass(frozen=True)
class Case:
    """A class, measured against its model answer or its key points."""

    name: str
    question: Question
    room: Classroom
    rows: list[int]
    """The room's row for each rated answer."""
    finals: dict[str, np.ndarray]

    @property
    def steps(self) -> int:
        return self.question.scale[1] - self.question.scale[0]

    def kappa(self, axis: str, shares: np.ndarray, judged: Sequence[int] | slice = slice(None)) -> float | None:
        scores = self.question.scale[0] + np.floor(shares.clip(0, 1) * self.steps + 0.5)
        return qwk(self.finals[axis][judged].tolist(), scores[self.rows][judged].tolist())


def read_cases(folder: Path, options: Options) -> Iterator[Case]:
    for question in read_folder(folder):
        answers = [answer for answer in question.answers if not is_blank(answer.text)]
        finals = {axis: [answer.final(axis) for answer in answers] for axis in AXES}
        varied = {axis: np.array(each) for axis, each in finals.items() if None not in each and len(set(each)) > 1}
        if not (varied and (question.model_answers or question.opinion)):
            continue
        groups = group_identical([answer.text for answer in answers])
        rows = [row for _, row in sorted((index, row) for row, group in enumerate(groups) for index in group)]
        texts = question.text, question.model_answers, question.reference_text
        prompt = Prompt(*texts, language=question.language, opinion=question.opinion)
        prompts = {folder.name: prompt}
        if question.key_points:
            prompts[f"{folder.name}, key points"] = replace(prompt, key_points=question.key_points)
        for name, prompt in prompts.items():
            room = Classroom(measure(prompt, [answers[group[0]].text for group in groups], options=options))
            yield Case(name, question, room, rows, varied)


def fit(cases: Sequence[Case], axis: str) -> Weights:
    """Correlations are pooled within classes, and every folder counts the same, however many prompts it has."""
    sizes = Counter(case.name for case in cases)
    counts = [1 / sizes[case.name] for case in cases]
    found = [case.room.own_signals | case.room.class_signals for case in cases]
    is_opinion = cases[0].question.opinion
    wanted = WRITING if axis == "writing" else OPINION if is_opinion else CONTENT
    names = [name for name in wanted if any(name in each and each[name].std() > 0 for each in found)]
    tables = [
        np.column_stack([*(each[name][case.rows] for name in names), case.finals[axis] / case.finals[axis].std()])
        for case, each in zip(cases, found, strict=True)
    ]
    covariances = np.average([np.cov(table.T, bias=True) for table in tables], axis=0, weights=counts)
    deviations = np.sqrt(np.diag(covariances))
    correlations = covariances / np.outer(deviations, deviations)
    weights = Weights(
        signals=names,
        means=np.average([table.mean(axis=0) for table in tables], axis=0, weights=counts)[:-1].round(4).tolist(),
        deviations=deviations[:-1].round(4).tolist(),
        correlations=correlations[:-1, :-1].round(3).tolist(),
        validities=correlations[-1, :-1].round(3).tolist(),
        centre=0.5,
        spread=0.3,
        strictness=0,
        on_verdicts=0.0 if is_opinion else {"comprehension": 1.0, "writing": 0.0}.get(axis, 0.8),
        on_model_answer=0.0,
        uses_class=axis != "writing" and not is_opinion,
    )
    return place(weights, cases, counts, axis)


def place(weights: Weights, cases: Sequence[Case], counts: Sequence[float], axis: str) -> Weights:
    """Choose where the usual answer lies, how widely answers spread, and the judge's part, for the best mean QWK.

    A pass-or-fail scale says little of where answers lie on a finer one, so it sets only the strictness.
    """
    merits = [estimate(replace(weights, on_verdicts=0), case.room, case.steps).merit for case in cases]
    everything = list(zip(cases, merits, counts, strict=True))
    coarse = [each for each in everything if each[0].steps == 1]
    fine = [each for each in everything if each[0].steps > 1] or coarse

    def by_likeness(candidate: Weights, among: Sequence[tuple[Case, np.ndarray, float]] = fine) -> float:
        return sum(count * (case.kappa(axis, candidate.shares(merit, case.steps)) or 0) for case, merit, count in among)

    def with_judge(candidate: Weights) -> float:
        priors = ((case, estimate(candidate, case.room, case.steps), count) for case, _, count in fine)
        return sum(count * (case.kappa(axis, prior.shares) or 0) for case, prior, count in priors)

    for _ in range(3):
        weights = max((replace(weights, centre=step / 40) for step in range(12, 37)), key=by_likeness)
        weights = max((replace(weights, spread=step / 20) for step in range(3, 9)), key=by_likeness)
    # Where no folder has a coarse scale, the first stands: the usual answer is on the border of passing.
    strictnesses = [round(max(0, weights.centre - 0.5), 3), *(step / 20 for step in range(15))]
    weights = max((replace(weights, strictness=each) for each in strictnesses), key=partial(by_likeness, among=coarse))
    return max((replace(weights, on_model_answer=step / 5) for step in range(6)), key=with_judge)


def held_out(cases: Sequence[Case], axis: str) -> Iterator[tuple[Case, Weights]]:
    """Each case with weights fitted without its prompt, and without any prompt on the same lecture."""
    lectures = list(dict.fromkeys(case.question.reference_text or case.question.text for case in cases))
    folds = [lectures.index(case.question.reference_text or case.question.text) % MOST_FOLDS for case in cases]
    for fold in set(folds) if len(lectures) > 1 else ():
        weights = fit([case for case, own in zip(cases, folds, strict=True) if own != fold], axis)
        yield from ((case, weights) for case, own in zip(cases, folds, strict=True) if own == fold)


def judge(case: Case, weights: Weights, axis: str, known: int, draw: int) -> float | None:
    finals = case.finals[axis]
    shown = random.Random(f"{case.question.id}/{draw}").sample(range(len(finals)), known)
    ratings = np.full(case.room.size, math.nan)
    ratings[[case.rows[index] for index in shown]] = (finals[shown] - case.question.scale[0]) / case.steps
    shares, _ = learn(estimate(weights, case.room, case.steps), ratings)
    if axis != "writing":
        shares = np.where(case.room.is_worthless, WORTHLESS * shares, shares)
    return case.kappa(axis, shares, [index for index in range(len(finals)) if index not in shown])


def validate(cases: Sequence[Case], axis: str) -> None:
    kappas: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (case, weights), known in itertools.product(held_out(cases, axis), (0, 10, 30)):
        if not known or len(case.rows) >= known + 10:
            draws = (judge(case, weights, axis, known, draw) for draw in range(10 if known else 1))
            kappas[case.name][known] += [kappa for kappa in draws if kappa is not None]
    for name, by_known in kappas.items():
        click.echo(f"  {name:28}" + "".join(f"{known:5} scored {fmean(each):.3f}" for known, each in by_known.items()))


def fit_and_report(cases: Sequence[Case], axis: str, label: str) -> dict[str, object]:
    weights = fit(cases, axis)
    solved = zip(weights.signals, weights.solved(weights.signals)[0], strict=True)
    click.echo(f"{label} {axis}: " + ", ".join(f"{name} {weight:.2f}" for name, weight in solved))
    validate(cases, axis)
    return asdict(weights)


def save(path: Path, fitted: object) -> None:
    # A list of numbers goes on one line.
    text = re.sub(r"\[[^\[\]]*\]", lambda row: json.dumps(json.loads(row[0])), json.dumps(fitted, indent=2))
    path.write_text(f"{text}\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    cases = [case for folder in folders for case in read_cases(folder, scoring_options())]
    fitted, argued = (json.loads(path.read_text(encoding="utf-8")) for path in (WEIGHTS_FILE, opinion.WEIGHTS_FILE))
    for language, axis in itertools.product(fitted, AXES):
        usable = [case for case in cases if case.question.language == language and axis in case.finals]
        # Faults of writing are the same in an opinion as in any answer.
        apart = [case.question.opinion and axis != "writing" for case in usable]
        if others := [case for case, is_apart in zip(usable, apart, strict=True) if not is_apart]:
            fitted[language][axis] = fit_and_report(others, axis, language)
        if any(apart) and language == "ja":
            argued[axis] = fit_and_report(list(itertools.compress(usable, apart)), axis, "opinion")
    save(WEIGHTS_FILE, fitted)
    save(opinion.WEIGHTS_FILE, argued)


if __name__ == "__main__":
    main()
