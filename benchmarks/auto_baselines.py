"""Other ways to do `auto`'s work. Each gives the seconds of CPU that it takes once its models are loaded."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from scoring import Prompt
from scoring.models import judge
from scoring.models.loading import locate, read

RELEASE = "8a0c457"
TIMING = """
import json, sys, time, scoring
texts, essays = json.load(sys.stdin)
prompt = scoring.Prompt(*texts)
scoring.score(prompt, prompt.model_answers)
start = time.process_time()
scoring.score(prompt, essays)
print(time.process_time() - start)
"""


def released_auto(prompt: Prompt, essays: Sequence[str]) -> float:
    texts = prompt.question, prompt.model_answers, prompt.reference_text, prompt.key_points
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", RELEASE, "scoring", "--output", f"{folder}/scoring.zip"], check=True)
        environment = os.environ | {"PYTHONPATH": folder}
        subprocess.run([sys.executable, "-m", "zipfile", "--extract", "scoring.zip", "."], cwd=folder, check=True)
        given = json.dumps([texts, essays]).encode()
        return float(subprocess.check_output([sys.executable, "-c", TIMING], input=given, cwd=folder, env=environment))


def onnx_judge(prompt: Prompt, essays: Sequence[str]) -> float:
    """In float32, a pair at a time, which needs no padding. Merging the adapter in would change no shape."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    import onnxruntime
    import torch

    loaded = read(locate(judge.DEFAULTS["ja"], lambda *_: None), "AutoModelForSequenceClassification")
    pairs = [
        loaded.tokenize(essay, point, return_tensors="np")["input_ids"]
        for essay in essays
        for point in prompt.key_points
    ]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        path, names = Path(folder, "judge.onnx"), {"input_names": ["ids"], "dynamic_axes": {"ids": {1: "length"}}}
        torch.onnx.export(loaded.network.cpu(), (torch.tensor(pairs[0]),), path, dynamo=False, **names)
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    session.run(None, {"ids": pairs[0]})
    start = time.process_time()
    for pair in pairs:
        session.run(None, {"ids": pair})
    return time.process_time() - start
