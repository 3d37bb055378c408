"""Programs that some tests need besides Python."""

import os
import shutil
from pathlib import Path

import pytest


def require_program(*names):
    """The path of the first that is installed. Without one the test is skipped, but in CI it fails."""
    debian_postgresql = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*debian_postgresql, os.environ["PATH"]])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return missing(names[0])


def missing(name):
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"{name} is not installed")
