"""English agreement with each set left out: python -m benchmarks.left_out --set FOLDER ADAPTER --set ...

Each ADAPTER is from `python -m training en OTHER_FOLDERS --output ADAPTER`. The folder is judged by it, with weights
fitted on the other folders. With --save, the English weights are then fitted on all of them.
"""

import json
from pathlib import Path
from statistics import fmean

import click

from benchmarks.adapters import judging_with
from benchmarks.fit_weights import Case, fit, fit_and_report, judge, read_cases, save
from essaygrader.environment import scoring_options
from scoring.auto.prior import WEIGHTS_FILE

AXIS = "comprehension"
EXISTING = click.Path(exists=True, path_type=Path)


def judged_by(folder: Path, adapter: Path) -> list[Case]:
    with judging_with(adapter):
        return list(read_cases(folder, scoring_options()))


@click.command(help=__doc__)
@click.option("--set", "sets", type=(EXISTING, EXISTING), multiple=True, required=True)
@click.option("--save", "saves", is_flag=True)
def main(sets: tuple[tuple[Path, Path], ...], saves: bool) -> None:
    cases = [case for each in sets for case in judged_by(*each)]
    for name in dict.fromkeys(case.name for case in cases):
        weights = fit([case for case in cases if case.name != name], AXIS)
        for known in (0, 10):
            own = [case for case in cases if case.name == name and (not known or len(case.rows) >= known + 10)]
            kappas = [judge(case, weights, AXIS, known, draw) for case in own for draw in range(3 if known else 1)]
            click.echo(f"{name}, {known} scored: {fmean(kappa for kappa in kappas if kappa is not None):.3f}")
    if saves:
        fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        save(WEIGHTS_FILE, fitted | {"en": {AXIS: fit_and_report(cases, AXIS, "en")}})


if __name__ == "__main__":
    main()
