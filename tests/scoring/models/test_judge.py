import json
import shutil

import pytest

from scoring import Coverage, InputError, ResourceError
from scoring.models import adapters, judge
from scoring.models.judge import VERDICTS, Judge
from scoring.models.loading import locate

pytestmark = pytest.mark.models

ANSWER = "It is raining outside. A man is asleep on the sofa."
STATEMENTS = ["A man is sleeping.", "The man is awake."]


def ignore(*report):
    pass


def verdicts(model):
    [findings] = Judge(model, "en", None, None, ignore).judge([(ANSWER, STATEMENTS)])
    return [VERDICTS[finding.chances.argmax()] for finding in findings], findings[0].sentence


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(locate(judge.DEFAULTS["en"], ignore), tmp_path / "model")


def test_a_copy_of_the_base_model_in_a_folder_gets_the_adapter(copy):
    assert adapters.adapter_for(copy, "en").path.name == "en.safetensors"
    assert verdicts(copy) == ([Coverage.COVERED, Coverage.WRONG], 1)


def test_any_other_entailment_model_is_used_as_it_is(copy, monkeypatch):
    monkeypatch.setattr(adapters, "fingerprint", lambda folder: "another")
    assert adapters.adapter_for(copy, "en") is None
    assert verdicts(copy) == ([Coverage.COVERED, Coverage.WRONG], 1)


def test_a_model_with_other_labels_is_refused(copy, monkeypatch):
    monkeypatch.setattr(adapters, "fingerprint", lambda folder: "another")
    config = json.loads((copy / "config.json").read_text())
    labels = {"id2label": {0: "sad", 1: "calm", 2: "glad"}, "label2id": {"sad": 0, "calm": 1, "glad": 2}}
    (copy / "config.json").write_text(json.dumps(config | labels))
    with pytest.raises(ResourceError, match="no entailment model: its labels are sad, calm, glad"):
        verdicts(copy)


def test_an_unknown_precision_is_refused():
    with pytest.raises(InputError, match="Unknown precision 'int4'"):
        Judge(judge.DEFAULTS["en"], "en", "int4", None, ignore)
