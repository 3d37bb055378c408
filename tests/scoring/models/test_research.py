import sys

import pytest

from scoring import Prompt, ResourceError, score
from scoring.models.vectors import read_vectors


def test_without_gensim_only_what_needs_it_is_refused(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    (tmp_path / "vectors.txt").write_text("1 2\n都市 0.5 0.5\n", encoding="utf-8")
    with pytest.raises(ResourceError, match="need gensim"):
        read_vectors(tmp_path / "vectors.txt")
    assert score(Prompt(model_answers=["都市が暑い。"]), ["都市が暑い。"], "wdmidf")[0].score == 5
