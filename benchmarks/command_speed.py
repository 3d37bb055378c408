"""How soon the commands answer, against Python starting and doing nothing."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from timeit import repeat

from benchmarks.essays import class_csv, new_essays


def measure() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        essays, model_answer = Path(folder, "class.csv"), Path(folder, "model.txt")
        essays.write_bytes(class_csv(300))
        model_answer.write_text(new_essays(1, seed="model")[0], encoding="utf-8")
        commands = {
            "--help": ["--help"],
            "read, 300 essays": ["read", str(essays)],
            "score --method wdmidf, 300 essays": [
                *("score", str(essays), "--model-answer", str(model_answer), "--method", "wdmidf")
            ],
        }
        bare = _seconds(["-c", "pass"])
        seconds = {what: _seconds(["-m", "essaygrader", *arguments]) for what, arguments in commands.items()}
    return [
        (f"essaygrader {what}", f"{taken:.2f} s ({taken / bare:.0f}× bare Python)") for what, taken in seconds.items()
    ]


def _seconds(arguments: list[str]) -> float:
    command = [sys.executable, *arguments]
    return median(repeat(lambda: subprocess.run(command, check=True, capture_output=True), number=1, repeat=5))
