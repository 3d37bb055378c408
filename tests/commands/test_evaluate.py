import csv
import shutil
from importlib.resources import files

import pytest
from click.testing import CliRunner

from essaygrader.commands.evaluate import evaluate
from scoring import InputError

DEMO = str(files("essaygrader") / "demo")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_DATA", str(tmp_path))


def run(*arguments):
    return CliRunner().invoke(evaluate, arguments, catch_exceptions=False).stdout


def test_prints_the_papers_tables():
    text = run(DEMO, "--method", "wd", "wdmidf")
    assert [line.split() for line in text.splitlines()].count(["prompt_id", "n", "length", "wd", "wdmidf"]) == 2
    assert all(title in text for title in ("tables 3 and 4", "table 5", "table 6", "t-tests"))
    assert text.count("heat-1") == 3


def test_csv_has_every_figure_and_no_formula(tmp_path):
    folder = shutil.copytree(DEMO, tmp_path / "demo", copy_function=shutil.copyfile)
    for path in folder.glob("*.jsonl"):
        path.write_bytes(path.read_bytes().replace(b'"heat-1"', b'"=1+1"'))
    rows = list(csv.DictReader(run(str(folder), "--method", "wdmidf", "--format", "csv").splitlines()))
    means = {(row["against"], row["method"]): float(row["value"]) for row in rows if row["statistic"] == "mean_qwk"}
    assert means["model", "wdmidf"] > means["model", "length"] > means["reference", "wdmidf"] > 0
    assert sum(row["statistic"] == "p" for row in rows) == 2
    assert rows[0]["prompt_id"] == "'=1+1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--method", "tfidf"], "Unknown method"), (["--known", "55"], "No prompt can be judged")],
)
def test_bad_choices_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run(DEMO, *arguments)
