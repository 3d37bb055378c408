"""The `essaygrader` command."""

import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from essaygrader import commands
from scoring.types import InputError, ResourceError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def essaygrader() -> None:
    """Mark short essays with two raters and a machine that shows its reasons."""


for module in iter_modules(commands.__path__):
    essaygrader.add_command(getattr(import_module(f"{commands.__name__}.{module.name}"), module.name))


def main() -> None:
    os.umask(0o077)  # Every file that a command writes may hold students' data.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # The console code page on Windows cannot hold 𠮷.
    try:
        essaygrader(prog_name="essaygrader")
    except (InputError, ResourceError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
