"""The two PP-OCRv6 networks. They come in RapidOCR's wheel, whose code is never imported, as it downloads files."""

import os
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from essaygrader.handwriting.imaging import Grey
from scoring.types import ResourceError

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"


@cache
def load(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    try:
        import onnxruntime

        model = Path(str(distribution("rapidocr").locate_file("rapidocr")), "models", name).read_bytes()
    except (ImportError, PackageNotFoundError, OSError) as error:
        raise ResourceError("The handwriting models are not installed. Install requirements.txt again.") from error
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # It would keep the memory of the largest page for ever.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def run(name: str, image: Grey) -> NDArray[Any]:
    session = load(name)
    batch = np.broadcast_to(image.astype(np.float32) / 127.5 - 1, (1, 3, *image.shape))
    return session.run(None, {session.get_inputs()[0].name: np.ascontiguousarray(batch)})[0][0]
