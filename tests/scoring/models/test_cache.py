from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cachetools import LRUCache

from scoring import ResourceError
from scoring.models import cache
from scoring.models.cache import remembered


@pytest.fixture(autouse=True)
def forget(monkeypatch):
    def start_afresh():
        monkeypatch.setattr(cache, "memory", LRUCache(100))

    start_afresh()
    return start_afresh


@pytest.fixture
def asked():
    return []


@pytest.fixture
def lengths(asked):
    def compute(texts):
        asked.extend(texts)
        return [np.array([len(text), 0.1]) for text in texts]

    return compute


def test_each_input_is_computed_once_for_each_source(asked, lengths):
    first = remembered("a", ["x", "yy", "x"], lengths)
    second = remembered("a", ["yy", "zzz"], lengths)
    remembered("b", ["x"], lengths)
    assert asked == ["x", "yy", "zzz", "x"]
    assert [array[0] for array in first] == [1, 2, 1]
    assert second[0].tolist() == first[1].tolist()


def test_a_folder_outlasts_memory_and_holds_no_text(tmp_path, forget, asked, lengths):
    [first] = remembered("a", ["a student's secret"], lengths, tmp_path / "new")
    forget()
    [second] = remembered("a", ["a student's secret"], lengths, tmp_path / "new")
    assert len(asked) == 1
    assert first.tolist() == second.tolist()
    assert all(b"secret" not in path.read_bytes() for path in (tmp_path / "new").iterdir())


def test_many_writers_share_a_folder(tmp_path, forget, asked, lengths):
    texts = ["x" * length for length in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda start: remembered("a", texts[start : start + 5], lengths, tmp_path), range(40)))
    forget()
    asked.clear()
    assert [array[0] for array in remembered("a", texts, lengths, tmp_path)] == list(range(40))
    assert asked == []


def test_a_damaged_cache_is_named(tmp_path, lengths):
    (tmp_path / "model-outputs.sqlite3").write_text("not a database" * 100)
    with pytest.raises(ResourceError, match=r"The cache in .* cannot be used"):
        remembered("a", ["x"], lengths, tmp_path)
