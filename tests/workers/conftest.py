import pytest

from scoring.published.overlap import Wd
from scoring.registry import CLASSES


class Watched(Wd):
    """Counts words, and lets a test see, interrupt or fail each slice of its work."""

    def measure(self, prompt, answers, options, progress):
        Watched.on_slice(answers)
        return super().measure(prompt, answers, options, progress)


class WithModel(Watched):
    def models(self, prompt, options):
        return ("stand-in",)


@pytest.fixture
def on_slice(monkeypatch):
    """Adds the methods `watched` and `with-model`, and gives a decorator for what they call with each slice."""
    monkeypatch.setitem(CLASSES, "watched", f"{__name__}:Watched")
    monkeypatch.setitem(CLASSES, "with-model", f"{__name__}:WithModel")
    monkeypatch.setattr(Watched, "on_slice", lambda answers: None, raising=False)
    return lambda function: monkeypatch.setattr(Watched, "on_slice", function)
