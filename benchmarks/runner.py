"""Runs the benchmarks, each apart from the others."""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from multiprocessing import get_context

import click

from essaygrader.startup import open_installation
from tests.services import PostgreSQL

NEED_A_DATABASE = ["page_speed", "growth", "live_speed", "fairness", "handing_in", "practice", "marking_crowd"]
NEED_A_DATABASE += ["scan_size"]
PARTS = ("word_speed", "auto_speed", "command_speed", *NEED_A_DATABASE)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--postgresql", is_flag=True, help="Start a PostgreSQL, in place of SQLite.")
def main(parts: tuple[str, ...], postgresql: bool) -> None:
    """Measure every part, or those named. Each gets a new process and a scratch installation."""
    for part in parts or PARTS:
        with ExitStack() as stack:
            data = stack.enter_context(tempfile.TemporaryDirectory())
            database = stack.enter_context(PostgreSQL(is_durable=True)).url() if postgresql else ""
            pool = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for what, result in pool.submit(measure, part, data, database).result():
                click.echo(f"{what}: {result}")


def measure(part: str, data: str, database: str) -> list[tuple[str, str]]:
    for name in ("REDIS_URL", "ESSAYGRADER_LLM_URL"):  # Never a real installation's.
        os.environ.pop(name, None)
    os.environ |= {"ESSAYGRADER_DATA": data, "DATABASE_URL": database}
    os.environ |= {"ESSAYGRADER_ENCODER": "off", "ESSAYGRADER_ENTAILMENT": "off"}
    if part in NEED_A_DATABASE:
        open_installation()
    return import_module(f"benchmarks.{part}").measure()
