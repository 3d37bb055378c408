import json

import pytest
from click.testing import CliRunner

from essaygrader.commands.agreement import agreement


def report(tmp_path, *columns):
    rows = ["rater1,rater2,machine", *(",".join(row).replace(" ", "") for row in zip(*columns, strict=True))]
    (tmp_path / "scores.csv").write_text("\n".join(rows))
    return json.loads(CliRunner().invoke(agreement, [str(tmp_path / "scores.csv")], catch_exceptions=False).stdout)


def test_matches_rsmtool(tmp_path):
    found = report(tmp_path, "122551253443", "212521553344", "123442353352")
    figures = [found["human"]["qwk"], found["machine"]["qwk"], found["machine"]["prmse"]]
    assert figures == pytest.approx([0.5585, 0.8088, 0.8725], abs=1e-4)


def test_a_blank_drops_only_its_pair(tmp_path):
    found = report(tmp_path, "123", "1 3", "123")
    assert (found["human"]["n"], found["machine"]["n"]) == (2, 3)


def test_constant_scores_give_null(tmp_path):
    assert report(tmp_path, "33", "33", "33")["human"]["qwk"] is None
