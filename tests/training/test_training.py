import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from scoring.models import adapters, judge
from scoring.models.loading import locate
from scoring.models.readers import AdaptedReader
from training.__main__ import train
from training.pruning import KINDS
from training.recipes import Recipe

pytestmark = pytest.mark.models

POINTS = ["雨が降る。", "風が吹く。"]
TICKS = {"空から水が落ちてくる。": [2, 0], "木の枝が揺れている。": [0, 2], "晴れて、風もない。": [-1, -1]}


def test_a_pruned_adapter_is_smaller_and_the_judge_reads_with_what_it_was_taught(tmp_path):
    prompt = {"prompt_id": "weather", "language": "ja", "question": "天気は。", "model_answers": ["".join(POINTS)]}
    answers = [
        {"prompt_id": "weather", "text": text, "points": points, "ratings": {"comprehension": [3]}}
        for text, points in TICKS.items()
    ]
    (tmp_path / "prompts.jsonl").write_text(json.dumps(prompt | {"key_points": POINTS, "min_score": 1, "max_score": 5}))
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    output = tmp_path / "adapter.safetensors"
    train(Recipe(8, 2e-3, ((),) * 40, prunes=True), [tmp_path], output)

    for role, kind in KINDS.items():
        kept = torch.cat([each for name, each in load_file(output).items() if name.endswith(f"{role}.kept")])
        assert kept.float().mean() == pytest.approx(kind.kept, abs=0.05)
    read = AdaptedReader(locate(judge.DEFAULTS["ja"], lambda *_: None), output, None)
    found = read([(text, POINTS) for text in TICKS])
    said = [[(2, 1, 0, -1)[finding.chances.argmax()] for [finding] in own] for own in found]
    assert said == list(TICKS.values())


def test_a_recipe_with_no_passes_gives_the_mean_of_its_stages(tmp_path, monkeypatch):
    shipped = load_file(adapters.FOLDER / "ja.safetensors")
    monkeypatch.setattr("training.__main__.STAGES_FOLDER", tmp_path)
    for name, bias in {"low": 1.0, "high": 2.0}.items():
        save_file(shipped | {"verdicts.bias": torch.full([4], bias)}, tmp_path / f"{name}.safetensors")
    train(Recipe(32, 0, (), ("low", "high")), [], tmp_path / "mean.safetensors")
    expected = shipped | {"verdicts.bias": torch.full([4], 1.5).half()}
    torch.testing.assert_close(load_file(tmp_path / "mean.safetensors"), expected)
