"""Other ways to do `auto`'s work. Each gives the seconds of CPU that it takes once its models are loaded."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from scoring import Prompt
from scoring.models import adapters, judge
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

Inputs = dict[str, np.ndarray]
Run = Callable[[Inputs], object]


def released_auto(prompt: Prompt, essays: Sequence[str]) -> float:
    texts = prompt.question, prompt.model_answers, prompt.reference_text, prompt.key_points
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", RELEASE, "scoring", "--output", f"{folder}/scoring.zip"], check=True)
        environment = os.environ | {"PYTHONPATH": folder}
        subprocess.run([sys.executable, "-m", "zipfile", "--extract", "scoring.zip", "."], cwd=folder, check=True)
        given = json.dumps([texts, essays]).encode()
        return float(subprocess.check_output([sys.executable, "-c", TIMING], input=given, cwd=folder, env=environment))


def ready_made_judges(prompt: Prompt, essays: Sequence[str]) -> dict[str, float]:
    """The pruned judge alone, a pair at a time, which needs no padding. Merging the adapter in changes no shape."""
    import torch
    from safetensors.torch import load_file

    from scoring.models.judge_network import prune

    loaded = read(locate(judge.DEFAULTS[prompt.language], lambda *_: None), "AutoModelForSequenceClassification")
    network = loaded.network.cpu()
    prune(network, load_file(adapters.FOLDER / f"{prompt.language}.safetensors"))
    texts = itertools.product(essays, prompt.key_points)
    pairs = [{"ids": loaded.tokenize(essay, point, return_tensors="np")["input_ids"]} for essay, point in texts]
    with tempfile.TemporaryDirectory() as folder:
        path, names = Path(folder, "judge.onnx"), {"input_names": ["ids"], "dynamic_axes": {"ids": {1: "length"}}}
        torch.onnx.export(network, (torch.tensor(pairs[0]["ids"]),), path, dynamo=False, **names)
        return {name: _seconds(run, pairs) for name, run in _runtimes(path, torch.get_num_threads())}


def _runtimes(path: Path, threads: int) -> Iterator[tuple[str, Run]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    quantised = path.with_stem("int8")
    quantize_dynamic(path, quantised, op_types_to_quantize=["MatMul"], per_channel=True)
    for precision, model in {"float32": path, "int8": quantised}.items():
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        yield f"ONNX Runtime in {precision}", partial(session.run, None)
    # OpenVINO is no requirement, because it brings a package that reports its use. Install it with --no-deps.
    if find_spec("openvino") and not find_spec("openvino_telemetry"):
        core = import_module("openvino").Core()
        compiled = core.compile_model(path, "CPU", {"INFERENCE_NUM_THREADS": threads})
        yield f"OpenVINO in {compiled.get_property('INFERENCE_PRECISION_HINT').get_type_name()}", compiled


def _seconds(run: Run, pairs: Sequence[Inputs]) -> float:
    run(pairs[0])
    start = time.process_time()
    for pair in pairs:
        run(pair)
    return time.process_time() - start
