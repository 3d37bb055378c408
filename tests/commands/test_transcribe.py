import json

import pytest
from click.testing import CliRunner

from essaygrader.cli import essaygrader
from tests.handwriting.sheets import Sheet, saved


@pytest.mark.models
def test_it_prints_a_line_for_each_page(tmp_path):
    text = "都市の気温が郊外より高くなる。"
    (tmp_path / "scan.pdf").write_bytes(saved([Sheet().grid(text, vertical=True).scanned(), Sheet().scanned()]))
    result = CliRunner().invoke(essaygrader, ["transcribe", str(tmp_path / "scan.pdf"), "--layout", "vertical-grid"])
    written, empty = map(json.loads, result.stdout.splitlines())
    assert written == {"page": 1, "text": text, "doubtful": [], "reason": None}
    assert (empty["text"], empty["doubtful"]) == (None, [])
    assert "not found" in empty["reason"]
