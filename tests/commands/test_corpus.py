import math

from click.testing import CliRunner

from essaygrader.commands.corpus import corpus
from essaygrader.environment import scoring_options
from scoring import Prompt, score


def test_builds_in_the_data_folder_and_prints_the_setting_that_uses_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_DATA", str(tmp_path / "data"))
    source = tmp_path / "texts.jsonl"
    source.write_text('{"text": "Hot cities"}\n{"text": "Hot tea"}\n{"text": "Green tea"}\n')
    result = CliRunner().invoke(corpus, ["build", str(source), "--language", "en"], catch_exceptions=False)
    monkeypatch.setenv(*result.stdout.strip().split("=", 1))
    prompt = Prompt(model_answers=["A hot city"], language="en")
    assert score(prompt, ["cities"], "wdmidf", options=scoring_options())[0].similarity == math.log(3)
