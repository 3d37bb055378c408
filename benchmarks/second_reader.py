"""What each meaning of "unsure" would do to the demo's second readings: `python -m benchmarks.second_reader`."""

from importlib.resources import files
from pathlib import Path

import numpy as np

import scoring
from essaygrader.environment import scoring_options
from scoring.evaluation.folder import Question, read_folder
from scoring.types import AXES

THRESHOLDS = (0.2, 0.25, 0.3)
GAP = 1
LARGE_ERROR = 1.5


def check(question: Question) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By essay and axis: the uncertainty as a share of the scale, the distance from the first rater, and flags."""
    prompt = scoring.Prompt(question.text, question.model_answers, question.reference_text, question.key_points)
    texts = [answer.text for answer in question.answers]
    marks = np.array([[answer.rating(axis, 0) for answer in question.answers] for axis in AXES], dtype=float)
    targets = [
        scoring.Target(axis, question.scale, dict(enumerate(row))) for axis, row in zip(AXES, marks, strict=True)
    ]
    tables = scoring.combine(prompt, texts, scoring.measure(prompt, texts, options=scoring_options()), targets)
    found = np.array([[(each.uncertainty, each.value, bool(each.flags)) for each in table] for table in tables])
    uncertainty, values, flagged = found.T
    return uncertainty / (question.scale[1] - question.scale[0]), abs(values - marks.T), flagged > 0


def main() -> None:
    questions = read_folder(Path(str(files("essaygrader") / "demo")))
    uncertainty, errors, flagged = (np.concatenate(parts) for parts in zip(*map(check, questions), strict=True))
    print("threshold  scores unsure  large errors if unsure  if sure  essays read once")
    for threshold in THRESHOLDS:
        unsure, large = uncertainty >= threshold, errors >= LARGE_ERROR
        once = ~(unsure | flagged | (errors >= GAP)).any(axis=1)
        shares = (unsure.mean(), large[unsure].mean(), large[~unsure].mean(), once.mean())
        print("{:9.2f}  {:13.0%}  {:22.0%}  {:7.0%}  {:16.0%}".format(threshold, *shares))


if __name__ == "__main__":
    main()
