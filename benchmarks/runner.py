"""Runs the benchmarks, each apart from the others."""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

import click

from essaygrader.startup import open_installation

NEED_A_DATABASE = ("page_speed", "growth", "live_speed", "fairness", "handing_in", "practice", "marking_crowd")
NEED_A_DATABASE += ("scan_size",)
PARTS = ("word_speed", "auto_speed", "command_speed", *NEED_A_DATABASE)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    """Measure every part, or those named. Each gets a new process and a scratch installation."""
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as data, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            for what, result in pool.submit(measure, part, data).result():
                click.echo(f"{what}: {result}")


def measure(part: str, data: str) -> list[tuple[str, str]]:
    for name in ("DATABASE_URL", "REDIS_URL", "ESSAYGRADER_LLM_URL"):  # Never a real installation's.
        os.environ.pop(name, None)
    os.environ |= {"ESSAYGRADER_DATA": data, "ESSAYGRADER_ENCODER": "off", "ESSAYGRADER_ENTAILMENT": "off"}
    if part in NEED_A_DATABASE:
        open_installation()
    return import_module(f"benchmarks.{part}").measure()
