import csv
import subprocess
import sys

import pytest
from click.testing import CliRunner

from essaygrader.commands.score import score
from scoring import InputError

MODEL = "舗装と排熱のために、都市の気温が郊外より高くなる。"


@pytest.fixture
def arguments(tmp_path, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_DATA", str(tmp_path))
    (tmp_path / "model.txt").write_text(MODEL, encoding="cp932")
    rows = f"id,解答1,解答2\n001,{MODEL},\n002,昨日は野球をした。,{MODEL}\n003,都市の気温,\n=4,,暑い\n"
    (tmp_path / "class.csv").write_text(rows, encoding="utf-8")
    return [str(tmp_path / "class.csv"), "--model-answer", str(tmp_path / "model.txt"), "--method", "wdmidf"]


def scored(*arguments):
    result = CliRunner().invoke(score, arguments, catch_exceptions=False)
    return list(csv.DictReader(result.stdout.splitlines()))


def test_scores_a_class_and_sets_short_answers_aside(arguments):
    good, poor, short, blank = scored(*arguments, "--column", "1")
    assert list(good) == ["student_id", "characters", "similarity", "score", "flags"]
    assert int(good["score"]) > int(poor["score"])
    assert list(short.values()) == ["003", "5", "", "", ""]
    assert list(blank.values()) == ["'=4", "0", "", "", ""]


def test_one_word_answers_can_be_scored(arguments):
    assert scored(*arguments, "--column", "1", "--set-aside", "0")[2]["score"]


@pytest.mark.parametrize("column", [[], ["--column", "3"]])
def test_one_of_several_columns_must_be_chosen(arguments, column):
    with pytest.raises(InputError, match="1: 解答1; 2: 解答2"):
        scored(*arguments, *column)


def test_something_to_score_against_is_needed(arguments):
    with pytest.raises(InputError, match="--model-answer or --reference"):
        scored(arguments[0])


def test_neither_torch_nor_django_is_imported(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "essaygrader", "score", *arguments, "--column", "2"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "fugashi" in imported
    assert not imported & {"torch", "django"}


def test_an_opinion_needs_only_its_question(arguments):
    bare = [arguments[0], "--column", "1", "--opinion"]
    assert scored(*bare, "--question", "都市の暑さについて、あなたの考えを述べなさい。")[0]["score"]
    with pytest.raises(InputError, match="--question"):
        scored(*bare)


def test_a_language_model_is_sent_no_name(arguments, tmp_path, llm_server, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_LLM_URL", llm_server.url)
    monkeypatch.setenv("ESSAYGRADER_LLM_MODEL", "sensei")
    (tmp_path / "class.csv").write_text(f"id,氏名,解答\n001,山田 太郎,山田太郎です。{MODEL}\n", encoding="utf-8")
    assert scored(*arguments[:3])[0]["score"]
    assert llm_server.essays == [f"****です。{MODEL}"]
