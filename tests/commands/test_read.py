import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from essaygrader.commands.read import read
from tests.formats.builders import xlsx

SAMPLES = Path(__file__).parent.parent / "formats" / "samples"
EXPECTED = {
    (listing.parent / name).relative_to(SAMPLES).as_posix(): expected
    for listing in sorted(SAMPLES.rglob("expected.json"))
    for name, expected in json.loads(listing.read_text(encoding="utf-8")).items()
}


def students(*arguments):
    result = CliRunner().invoke(read, list(map(str, arguments)), catch_exceptions=False)
    return {row["student_id"]: row["answers"] for row in map(json.loads, result.stdout.splitlines())}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "students" in EXPECTED[name]])
def test_samples(name):
    assert students(SAMPLES / name) == EXPECTED[name]["students"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" in EXPECTED[name]])
def test_a_refusal_is_one_line_and_exit_status_2(name):
    command = [sys.executable, "-m", "essaygrader", "read", SAMPLES / name]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    [message] = run.stderr.splitlines()
    assert (run.returncode, run.stdout) == (2, "")
    assert EXPECTED[name]["refuse"] in message.replace(Path(name).name, "")


def test_keep_latest():
    assert students(SAMPLES / "same-id-twice.csv", "--keep-latest")["00123"] == ["書き直した答案である。"]


def test_choosing_a_sheet(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(xlsx({name: [["id", "text"], ["1", name]] for name in ("問1", "問2")}))
    assert students(tmp_path / "a.xlsx", "--sheet", "問2") == {"1": ["問2"]}


def test_a_folder(tmp_path):
    (tmp_path / "00123.txt").write_text("a\u2028b", encoding="utf-8")
    (tmp_path / "00124.txt").write_text("c", encoding="utf-8")
    assert students(tmp_path) == {"00123": ["a\u2028b"], "00124": ["c"]}
